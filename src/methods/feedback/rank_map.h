#pragma once

#include <vector>

namespace quadrat::feedback {

// Carries values from one scale to another by their rank: given the same items measured both ways,
// it takes the i-th smallest of `from` to the i-th smallest of `to`. It is linear between those,
// goes on at its mean slope beyond them, and always rises. Without samples it changes nothing.
class RankMap {
 public:
  RankMap() = default;
  RankMap(std::vector<double> from, std::vector<double> to);  // equally many, in any order

  double operator()(double value) const;
  RankMap inverse() const { return {to_, from_}; }

  const std::vector<double>& from() const { return from_; }
  const std::vector<double>& to() const { return to_; }

 private:
  std::vector<double> from_;  // both strictly ascending
  std::vector<double> to_;
};

}  // namespace quadrat::feedback
