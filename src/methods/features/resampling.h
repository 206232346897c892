#pragma once

#include <memory>
#include <span>
#include <vector>

namespace quadrat::features {

// The weights that turn one number of samples into another by a triangle filter.
class Resampling {
 public:
  Resampling(int from, int to);

  // Those between powers of two are asked for many times a picture, and so are kept.
  static std::shared_ptr<const Resampling> between(int from, int to);

  int size() const { return static_cast<int>(firsts_.size()); }

  // Output sample i is the sum of the input samples from first(i) on, times taps(i).
  int first(int i) const { return firsts_[i]; }
  std::span<const float> taps(int i) const {
    return {taps_.begin() + offsets_[i], taps_.begin() + offsets_[i + 1]};
  }

 private:
  std::vector<int> firsts_;
  std::vector<int> offsets_{0};
  std::vector<float> taps_;
};

}  // namespace quadrat::features
