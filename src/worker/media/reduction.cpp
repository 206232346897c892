#include "worker/media/reduction.h"

#include "worker/media/pixels.h"
#include "worker/media/resize.h"
#include "worker/media/windows.h"

namespace quadrat::media {
namespace {

Size reduced(Size size, int factor) {
  return {divide_up(size.width, factor), divide_up(size.height, factor)};
}

}  // namespace

Reduction::Reduction(const Region& region, Size block, int factor)
    : region_(region),
      factor_(factor),
      windows_(cut_into_windows(region, round_up(block, factor))),
      result_(blank_image(reduced(region.size(), factor))) {}

void Reduction::add(const Region& part, const Image& pixels) {
  for (const Region& window : windows_) {
    const Region shared = intersection(window, part);
    if (shared.empty()) continue;
    if (window == part) {
      reduce(window, pixels);
      return;
    }
    auto& [gathered, filled] = unfinished_[window];
    if (filled == 0) gathered = blank_image(window.size());
    paste(pixels, part.x - window.x, part.y - window.y, gathered);
    filled += shared.size().area();
    if (filled < window.size().area()) continue;
    settle_mask(gathered);
    reduce(window, gathered);
    unfinished_.erase(window);
  }
}

void Reduction::reduce(const Region& window, const Image& pixels) {
  const Size size = reduced(window.size(), factor_);
  const Box box{0, 0, 1.0 * size.width * factor_, 1.0 * size.height * factor_};
  paste(resize(pixels, box, size), (window.x - region_.x) / factor_,
        (window.y - region_.y) / factor_, result_);
}

}  // namespace quadrat::media
