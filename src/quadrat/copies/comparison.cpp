#include "quadrat/copies/comparison.h"

#include <functional>
#include <limits>

#include "quadrat/copies/channel.h"
#include "quadrat/copies/least_squares.h"
#include "quadrat/copies/placement.h"

namespace quadrat::copies {
namespace {

constexpr float kFinestArea = 128 * 128;
constexpr float kColourArea = 16 * 16;
constexpr float kMargin = 3.2F;  // pixels; nearer to a border, the blur saw different things
constexpr int kMostSteps = 8;
constexpr float kSettled = 0.002F;
constexpr float kSlackOnTheWay = 0.15F;
constexpr float kLargestGain = 2;
constexpr float kDetailSigma = 2.5F;
constexpr float kGreyness = 1;  // levels of colour

// Mean squares, in grey levels.
constexpr float kRoundingNoise = 0.03F;
constexpr float kCompressionNoise = 9;
constexpr float kNoiseAtEdges = 0.1F;  // as a share of the detail around

constexpr Difference kMostInACopy{.detail = 0.15F, .local = 2, .colour = 6};

// Two pictures at one resolution, and how the inner one arises from the outer.
struct Overlay {
  Overlay(const Channel& full_inner, const Channel& full_outer, const Affine& map, float area)
      : inner(blurred(resized(full_inner, area), 1)),
        outer(blurred(resized(full_outer, area / map.area()), 1)),
        map(map) {}

  // Calls visit(x, y, the outer picture's value) for each pixel of the inner that both show.
  void for_each_shared(const auto& visit) const {
    for (int y = 0; y < inner.size.height; ++y) {
      for (int x = 0; x < inner.size.width; ++x) {
        const Point p = inner.position(x, y);
        if (inner.holds(p, kMargin) && outer.holds(map(p), kMargin)) visit(x, y, outer.at(map(p)));
      }
    }
  }

  Channel inner;
  Channel outer;
  Affine map;
};

// The small move of the inner picture that best explains the outer, whatever their exposures.
Affine correction(const Overlay& overlay) {
  const Channel& inner = overlay.inner;
  LeastSquares equations;
  overlay.for_each_shared([&](int x, int y, float outer) {
    const Point p = inner.position(x, y);
    const float dx = (inner.row(y)[x + 1] - inner.row(y)[x - 1]) * inner.size.width / 2;
    const float dy = (inner.row(y + 1)[x] - inner.row(y - 1)[x]) * inner.size.height / 2;
    equations.add({dx * p.x, dx * p.y, dx, dy * p.x, dy * p.y, dy, outer - 128, 1},
                  128 - inner.row(y)[x]);
  });
  const LeastSquares::Row u = equations.solve();
  return {1 + u[0], u[1], u[2], u[3], 1 + u[4], u[5]};
}

std::optional<Affine> settle(Overlay overlay) {
  for (int i = 0; i < kMostSteps; ++i) {
    const Affine step = correction(overlay);
    overlay.map = overlay.map.after(step.inverse());
    if (!overlaps_like_a_copy(overlay.map, kSlackOnTheWay)) return std::nullopt;
    const auto moved = [&](Point p) { return distance(step(p), p); };
    if (std::max({moved({0, 0}), moved({1, 0}), moved({0, 1})}) < kSettled) break;
  }
  return overlay.map;
}

// Zero where the pictures do not overlap.
Channel residual_of(const Overlay& overlay) {
  LeastSquares exposure;
  float inner_sum = 0;
  float outer_sum = 0;
  float count = 0;
  overlay.for_each_shared([&](int x, int y, float outer) {
    exposure.add({outer - 128, 1}, overlay.inner.row(y)[x]);
    inner_sum += overlay.inner.row(y)[x];
    outer_sum += outer;
    ++count;
  });
  const float gain = std::clamp(exposure.solve()[0], 1 / kLargestGain, kLargestGain);
  Channel residual(overlay.inner.size);
  overlay.for_each_shared([&](int x, int y, float outer) {
    residual.row(y)[x] =
        overlay.inner.row(y)[x] - inner_sum / count - gain * (outer - outer_sum / count);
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

float worst_spot(const Channel& residual, const Channel& detail) {
  const Channel error = blurred(squared(residual), 1.5F);
  const Channel edges = blurred(detail, kDetailSigma);
  float worst = 0;
  for (std::size_t i = 0; i < error.values.size(); ++i) {
    worst =
        std::max(worst, error.values[i] / (kCompressionNoise + kNoiseAtEdges * edges.values[i]));
  }
  return std::sqrt(worst);
}

float colour_difference(const Image& inner, const Image& outer, const Affine& map) {
  float difference = 0;
  float inner_colour = 0;
  float outer_colour = 0;
  float count = 0;
  for (const Mixture& mixture : {kBlueness, kRedness}) {
    const Overlay overlay(channel_of(inner, mixture), channel_of(outer, mixture), map, kColourArea);
    overlay.for_each_shared([&](int x, int y, float other) {
      const float own = overlay.inner.row(y)[x];
      difference += (own - other) * (own - other);
      inner_colour += own * own;
      outer_colour += other * other;
      ++count;
    });
  }
  const bool is_grey = std::min(inner_colour, outer_colour) <= kGreyness * kGreyness * count;
  return is_grey ? 0 : std::sqrt(difference / count);
}

// The pixels that both pictures have for what the inner one shows.
float common_area(const Image& inner, const Image& outer, const Affine& map) {
  return std::min({kFinestArea, static_cast<float>(inner.size.area()),
                   static_cast<float>(outer.size.area()) * map.area()});
}

std::optional<Affine> align_inner(const Image& inner, const Image& outer, const Affine& guess) {
  const Channel inner_luma = channel_of(inner, kLuma);
  const Channel outer_luma = channel_of(outer, kLuma);
  const float finest = common_area(inner, outer, guess);
  std::optional<Affine> map = guess;
  for (const float area : {32.0F * 32, 64.0F * 64}) {
    if (map) map = settle({inner_luma, outer_luma, *map, std::min(area, finest)});
  }
  return map && overlaps_like_a_copy(*map) ? map : std::nullopt;
}

Difference difference_of_inner(const Image& inner, const Image& outer, const Affine& map) {
  const Overlay overlay(channel_of(inner, kLuma), channel_of(outer, kLuma), map,
                        common_area(inner, outer, map));
  const Channel residual = residual_of(overlay);
  const Channel detail = squared(detail_of(overlay.inner));
  return {unshared_detail(overlay, residual, detail), worst_spot(residual, detail),
          colour_difference(inner, outer, map)};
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

bool are_copies(const Image& first, const Image& second, const Affine& guess) {
  const auto map = align(first, second, guess);
  return map && difference(first, second, *map).is_within(kMostInACopy);
}

}  // namespace quadrat::copies
