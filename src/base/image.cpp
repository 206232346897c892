#include "quadrat/base/image.h"

#include <algorithm>
#include <cmath>

namespace quadrat {

Region intersection(const Region& a, const Region& b) {
  // 64 bits, since a region that the user typed may end past INT_MAX.
  const auto right = std::min(std::int64_t{a.x} + a.width, std::int64_t{b.x} + b.width);
  const auto bottom = std::min(std::int64_t{a.y} + a.height, std::int64_t{b.y} + b.height);
  const int x = std::max(a.x, b.x);
  const int y = std::max(a.y, b.y);
  if (right <= x || bottom <= y) return {};
  return {x, y, static_cast<int>(right - x), static_cast<int>(bottom - y)};
}

Size fit_within(Size size, int side) {
  const double scale = static_cast<double>(side) / std::max(size.width, size.height);
  if (scale >= 1) return size;
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  return {scaled(size.width), scaled(size.height)};
}

}  // namespace quadrat
