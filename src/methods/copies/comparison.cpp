#include "methods/copies/comparison.h"

#include <functional>
#include <limits>
#include <numeric>
#include <span>

#include "methods/copies/overlay.h"
#include "methods/copies/placement.h"

namespace quadrat::copies {
namespace {

constexpr float kFinestArea = 128 * 128;
constexpr float kCloseAreas[] = {256 * 256, 600 * 600, 1.0F * kCloseSide* kCloseSide};
constexpr float kColourArea = 16 * 16;
constexpr float kLargestSaturation = 1.5F;  // as a multiple
constexpr float kDetailSigma = 2.5F;
constexpr float kGreyness = 1;  // levels of colour

// Mean squares, in grey levels.
constexpr float kRoundingNoise = 0.03F;
constexpr float kCompressionNoise = 9;
constexpr float kNoiseAtEdges = 0.1F;      // as a share of the detail around
constexpr float kNoiseOfExposure = 0.04F;  // of its shift: it clips each colour at another level

constexpr Difference kMostInACopy{.detail = 0.15F, .local = 2, .colour = 6};
constexpr float kWorstSpotUpClose = 2.5F;

// Both are zero where the pictures do not overlap.
struct Residual {
  Channel error;  // of the outer picture, at the inner one's exposure
  Channel shift;  // that this exposure took
};

Residual residual_of(const Overlay& overlay) {
  const ToneTable as_inner = overlay.tones();
  Residual residual{Channel(overlay.inner.size), Channel(overlay.inner.size)};
  overlay.for_each_shared([&](int x, int y, float outer) {
    residual.error.row(y)[x] = overlay.inner.row(y)[x] - as_inner(outer);
    residual.shift.row(y)[x] = as_inner(outer) - outer;
  });
  return residual;
}

Channel squared(Channel channel) {
  for (float& value : channel.values) value *= value;
  return channel;
}

Channel detail_of(const Channel& channel) {
  Channel detail = blurred(channel, kDetailSigma);
  std::ranges::transform(channel.values, detail.values, detail.values.begin(), std::minus());
  return detail;
}

float unshared_detail(const Overlay& overlay, const Channel& residual, const Channel& detail) {
  const Channel unshared = squared(detail_of(residual));
  float unshared_sum = kRoundingNoise;
  float sum = std::numeric_limits<float>::epsilon();
  overlay.for_each_shared([&](int x, int y, float /*outer*/) {
    unshared_sum += unshared.row(y)[x] + kRoundingNoise;
    sum += detail.row(y)[x];
  });
  return unshared_sum / sum;
}

float worst_spot(const Residual& residual, const Channel& detail) {
  const Channel error = blurred(squared(residual.error), 1.5F);
  const Channel edges = blurred(detail, kDetailSigma);
  const Channel shifts = blurred(squared(residual.shift), 1.5F);
  float worst = 0;
  for (std::size_t i = 0; i < error.values.size(); ++i) {
    const float noise =
        kCompressionNoise + kNoiseAtEdges * edges.values[i] + kNoiseOfExposure * shifts.values[i];
    worst = std::max(worst, error.values[i] / noise);
  }
  return std::sqrt(worst);
}

float colour_difference(const Image& inner, const Image& outer, const Affine& map) {
  float product = 0;
  float inner_colour = 0;
  float outer_colour = 0;
  float count = 0;
  for (const Mixture& mixture : {kBlueness, kRedness}) {
    const Overlay overlay(channel_of(inner, mixture), channel_of(outer, mixture), map, kColourArea);
    overlay.for_each_shared([&](int x, int y, float other) {
      const float own = overlay.inner.row(y)[x];
      product += own * other;
      inner_colour += own * own;
      outer_colour += other * other;
      ++count;
    });
  }
  const bool is_grey = std::min(inner_colour, outer_colour) <= kGreyness * kGreyness * count;
  if (is_grey) return 0;
  const float gain = std::clamp(product / outer_colour, 1 / kLargestSaturation, kLargestSaturation);
  const float left = inner_colour - 2 * gain * product + gain * gain * outer_colour;
  return std::sqrt(std::max(left, 0.0F) / count);
}

// The pixels that both pictures have for what the inner one shows.
float common_area(const Image& inner, const Image& outer, const Affine& map,
                  float most = kFinestArea) {
  return std::min({most, static_cast<float>(inner.size.area()),
                   static_cast<float>(outer.size.area()) * map.area()});
}

std::optional<Affine> align_inner(const Image& inner, const Image& outer, const Affine& guess) {
  const Channel inner_luma = channel_of(inner, kLuma);
  const Channel outer_luma = channel_of(outer, kLuma);
  const float finest = common_area(inner, outer, guess);
  Affine map = guess;
  for (const float area : {32.0F * 32, 64.0F * 64}) {
    Overlay overlay(inner_luma, outer_luma, map, std::min(area, finest));
    if (!overlay.settle()) return std::nullopt;
    map = overlay.map;
  }
  return overlaps_like_a_copy(map) ? std::optional(map) : std::nullopt;
}

Difference difference_of_inner(const Image& inner, const Image& outer, const Affine& map) {
  const Overlay overlay(channel_of(inner, kLuma), channel_of(outer, kLuma), map,
                        common_area(inner, outer, map));
  const Residual residual = residual_of(overlay);
  const Channel detail = squared(detail_of(overlay.inner));
  return {unshared_detail(overlay, residual.error, detail), worst_spot(residual, detail),
          colour_difference(inner, outer, map)};
}

// From coarse to fine, since most differences show early, and each step needs the last one's map.
std::optional<Affine> place_inner_up_close(const Image& inner, const Image& outer, Affine map) {
  const Channel inner_luma = channel_of(inner, kLuma);
  const Channel outer_luma = channel_of(outer, kLuma);
  const float finest = common_area(inner, outer, map, std::ranges::max(kCloseAreas));
  for (const float area : kCloseAreas) {
    Overlay overlay(inner_luma, outer_luma, map, std::min(area, finest));
    // At the finest, the map is already good to a tenth of a pixel.
    if (area < std::ranges::max(kCloseAreas) && !overlay.settle()) return std::nullopt;
    map = overlay.map;
    const float worst = worst_spot(residual_of(overlay), squared(detail_of(overlay.inner)));
    if (worst > kWorstSpotUpClose) return std::nullopt;
    if (area >= finest) break;
  }
  return map;
}

}  // namespace

std::optional<Affine> align(const Image& first, const Image& second, const Affine& guess) {
  if (guess.area() <= 1) return align_inner(first, second, guess);
  const auto back = align_inner(second, first, guess.inverse());
  return back ? std::optional(back->inverse()) : std::nullopt;
}

Difference difference(const Image& first, const Image& second, const Affine& map) {
  return map.area() <= 1 ? difference_of_inner(first, second, map)
                         : difference_of_inner(second, first, map.inverse());
}

std::optional<Affine> place_copy(const Image& first, const Image& second, const Affine& guess) {
  const auto map = align(first, second, guess);
  return map && difference(first, second, *map).is_within(kMostInACopy) ? map : std::nullopt;
}

bool is_page_like(const Image& picture) {
  constexpr int kSpan = 24;  // grey levels
  constexpr double kLeastShare = 0.4;
  std::array<std::size_t, 256 + kSpan> counts{};
  for (const float level : channel_of(picture, kLuma).values) ++counts[static_cast<int>(level)];
  for (std::size_t first = 0; first + kSpan < counts.size(); ++first) {
    const auto tone = std::span(counts).subspan(first, kSpan);
    if (std::reduce(tone.begin(), tone.end()) >= kLeastShare * picture.size.area()) return true;
  }
  return false;
}

std::optional<Affine> place_up_close(const Image& first, const Image& second, const Affine& map) {
  if (map.area() <= 1) return place_inner_up_close(first, second, map);
  const auto back = place_inner_up_close(second, first, map.inverse());
  return back ? std::optional(back->inverse()) : std::nullopt;
}

}  // namespace quadrat::copies
