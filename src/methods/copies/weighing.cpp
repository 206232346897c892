#include "methods/copies/weighing.h"

#include "methods/copies/comparison.h"
#include "methods/copies/outline.h"
#include "methods/copies/overlay.h"

namespace quadrat::copies {
namespace {

constexpr float kFrameArea = 400 * 400;  // at which frames are aligned

Image overview_of(const Picture& picture) {
  return picture.read({0, 0, picture.size.width, picture.size.height},
                      fit_within(picture.size, kCloseSide));
}

// Where the first picture has most fine detail, among the parts that the second shows too.
Point busiest_spot(const Image& first, const Affine& map) {
  const Channel luma = resized(channel_of(first, kLuma), 128 * 128);
  Channel activity = blurred(luma, 1);
  const Affine to_second = map.after(from_pixels(luma.size));
  for (int y = 0; y < luma.size.height; ++y) {
    for (int x = 0; x < luma.size.width; ++x) {
      const bool is_shared = luma.holds(to_second({1.0F * x, 1.0F * y}), 4);
      activity.row(y)[x] = is_shared ? std::abs(activity.row(y)[x] - luma.row(y)[x]) : 0;
    }
  }
  const Channel around = blurred(activity, 6);
  const auto at = std::ranges::max_element(around.values) - around.values.begin();
  const auto row = at / luma.size.width;
  return luma.position(at % luma.size.width, row);
}

bool is_in_place(const Picture& first, const Picture& second, const Affine& map) {
  const Affine pixels = in_pixels(map, first.size, second.size);
  const Point end{1.0F * first.size.width, 1.0F * first.size.height};
  return first.size == second.size && distance(pixels({}), {}) + distance(pixels(end), end) < 1;
}

// For two that are equal in a window: a speck that was retouched elsewhere shows in no overview.
bool are_equal_throughout(const Picture& first, const Picture& second) {
  constexpr int kPixelsAtOnce = 1 << 22;
  const float tolerance = first.lossless && second.lossless ? 1 : 10;
  const auto [width, height] = first.size;
  const int rows = std::max(1, kPixelsAtOnce / width);
  for (int y = 0; y < height; y += rows) {
    const Region strip{0, y, width, std::min(rows, height - y)};
    const auto luma = [&](const Picture& picture) {
      return channel_of(picture.read(strip, strip.size()), kLuma).values;
    };
    const auto is_close = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
    if (!std::ranges::equal(luma(first), luma(second), is_close)) return false;
  }
  return true;
}

Balance weigh_placed(const Picture& first, const Picture& second, const Image& first_overview,
                     const Image& second_overview, const Affine& map) {
  Balance balance = weigh_extent(first_overview, second_overview, map);
  if (balance.is_mutual(Merit::area)) return balance;  // nothing else could make either spare
  balance.add(weigh_colours(first_overview, second_overview, map));
  const auto [detail, by_descent] =
      weigh_detail(first, second, map, busiest_spot(first_overview, map));
  const bool seem_equal = detail.first.empty() && detail.second.empty();
  if (seem_equal && is_in_place(first, second, map) && !are_equal_throughout(first, second)) {
    balance.add(Balance::mutual(Merit::spot));
  }
  for (const Merit edit : {Merit::tone, Merit::unframed}) {
    if (by_descent && balance.is_mutual(edit)) {
      (detail.first.empty() ? balance.first : balance.second).erase(edit);
    }
  }
  // Which of two like encodings came first matters only if nothing else tells.
  const bool is_one_sided = balance.first.empty() != balance.second.empty();
  if (!is_one_sided || !detail.is_mutual(Merit::quality)) balance.add(detail);
  return balance;
}

}  // namespace

Balance weigh_pictures(const Picture& first, const Picture& second, const Affine& map) {
  const Image first_overview = overview_of(first);
  const Image second_overview = overview_of(second);
  const auto finer = place_up_close(first_overview, second_overview, map);
  if (!finer) return Balance::mutual(Merit::spot);
  return weigh_placed(first, second, first_overview, second_overview, *finer);
}

Balance weigh_frames(const Picture& first, const Picture& second, const Affine& map) {
  const Image first_overview = overview_of(first);
  const Image second_overview = overview_of(second);
  const float area = std::min(
      {kFrameArea, 1.0F * first_overview.size.area(), second_overview.size.area() * map.area()});
  Overlay overlay(channel_of(first_overview, kLuma), channel_of(second_overview, kLuma), map, area);
  return weigh_placed(first, second, first_overview, second_overview,
                      overlay.settle() ? overlay.map : map);
}

Balance majority_of(std::span<const Balance> balances) {
  Balance majority;
  for (const auto side : {&Balance::first, &Balance::second}) {
    std::map<Merit, std::size_t> votes;
    for (const Balance& balance : balances) {
      for (const Merit merit : balance.*side) {
        if (2 * ++votes[merit] >= balances.size()) (majority.*side).insert(merit);
      }
    }
  }
  return majority;
}

}  // namespace quadrat::copies
