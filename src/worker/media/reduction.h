#pragma once

#include <map>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::media {

// Makes a reduced copy of a region that is too large to hold, a window at a time. The result does
// not depend on the parts in which the pixels come, nor on their order.
class Reduction {
 public:
  // `region` starts at multiples of `factor`. `block` is the shape that the file is stored in.
  Reduction(const Region& region, Size block, int factor);

  // The parts that cost least to add.
  const std::vector<Region>& windows() const { return windows_; }

  // Parts must not overlap.
  void add(const Region& part, const Image& pixels);

  // Once the parts cover the region.
  Image take() { return std::move(result_); }

 private:
  struct Unfinished {
    Image pixels;
    std::size_t filled = 0;
  };

  void reduce(const Region& window, const Image& pixels);

  Region region_;
  int factor_;
  std::vector<Region> windows_;
  std::map<Region, Unfinished> unfinished_;
  Image result_;
};

}  // namespace quadrat::media
