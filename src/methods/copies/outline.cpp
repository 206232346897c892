#include "methods/copies/outline.h"

#include <numeric>

#include "methods/copies/overlay.h"

namespace quadrat::copies {
namespace {

// In pixels of the coarser picture.
constexpr float kSlack = 0.6F;
constexpr float kRinging = 3;  // how far resampling and compression carry an edge

// In levels of 255.
constexpr float kFlatRange = 2.5F;
constexpr float kRingingRange = 18;
constexpr float kLeastStepAtBorder = 8;
constexpr float kGreyness = 2.5F;
constexpr float kSameTone = 1.2F;
constexpr float kWorstColourSpot = 14;

// Of a blank border's pixels.
constexpr float kRingingShare = 0.25F;
constexpr float kStrayShare = 0.002F;

constexpr float kSameSaturation = 0.08F;
constexpr float kToneArea = 96 * 96;

// A picture's levels, by where they lie in another picture.
struct Surplus {
  std::vector<float> far_outside;
  std::vector<float> just_inside;
  std::size_t outside = 0;
};

// How far the pixels of one picture lie outside another, in pixels of the coarser.
class Overhang {
 public:
  Overhang(Size own, Size other, const Affine& map)
      : own_(own),
        other_(other),
        to_other_(in_pixels(map, own, other)),
        per_pixel_(1 / std::max(1.0F, std::sqrt(to_other_.area()))) {}

  float at(int x, int y) const {
    const Point p = to_other_({static_cast<float>(x), static_cast<float>(y)});
    return per_pixel_ * std::max({-p.x, -p.y, p.x + 1 - other_.width, p.y + 1 - other_.height});
  }

  bool exists() const {
    const int right = own_.width - 1;
    const int bottom = own_.height - 1;
    return std::max({at(0, 0), at(right, 0), at(0, bottom), at(right, bottom)}) > kSlack;
  }

 private:
  Size own_;
  Size other_;
  Affine to_other_;
  float per_pixel_;
};

Surplus surplus_of(const Image& own, Size other, const Affine& map) {
  const Overhang overhang(own.size, other, map);
  if (!overhang.exists()) return {};
  const auto [width, height] = own.size;
  Surplus surplus;
  const Channel luma = blurred(channel_of(own, kLuma), 0.7F);
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float by = overhang.at(x, y);
      if (by > kSlack) ++surplus.outside;
      if (by > kRinging) surplus.far_outside.push_back(luma.row(y)[x]);
      if (by < -1 && by > -1 - kRinging) surplus.just_inside.push_back(luma.row(y)[x]);
    }
  }
  return surplus;
}

float share_unlike(const std::vector<float>& levels, float level, float range) {
  const auto differs = [&](float value) { return std::abs(value - level) > range; };
  return static_cast<float>(std::ranges::count_if(levels, differs)) / levels.size();
}

// With `own` as the first of the balance.
Balance weigh_surplus(const Image& own, Size other, const Affine& map) {
  auto [far_outside, just_inside, outside] = surplus_of(own, other, map);
  if (outside == 0) return {};
  if (far_outside.empty() || just_inside.empty()) return {.first = {Merit::area}};
  const float level = median(far_outside);
  const bool is_blank = share_unlike(far_outside, level, kFlatRange) <= kRingingShare &&
                        share_unlike(far_outside, level, kRingingRange) <= kStrayShare;
  if (!is_blank) return {.first = {Merit::area}};
  // A border ends where the picture begins. A plain background may have been added or cut off.
  const bool is_border = share_unlike(just_inside, level, kLeastStepAtBorder) > 0.5F;
  if (is_border) return {.second = {Merit::unframed}};
  return Balance::mutual(Merit::unframed);
}

bool have_same_tones(const Overlay& luma) {
  const ToneTable as_inner = luma.tones();
  float shift = 0;
  float count = 0;
  luma.for_each_shared([&](int /*x*/, int /*y*/, float level) {
    shift += std::abs(as_inner(level) - level);
    ++count;
  });
  return shift <= kSameTone * count;
}

}  // namespace

Balance weigh_extent(const Image& first, const Image& second, const Affine& map) {
  Balance balance = weigh_surplus(first, second.size, map);
  balance.add(weigh_surplus(second, first.size, map.inverse()).swapped());
  return balance;
}

bool each_shows_more(const Image& first, const Image& second, const Affine& map) {
  return Overhang(first.size, second.size, map).exists() &&
         Overhang(second.size, first.size, map.inverse()).exists() &&
         weigh_extent(first, second, map).is_mutual(Merit::area);
}

Balance weigh_colours(const Image& first, const Image& second, const Affine& map) {
  const float area = std::min({kToneArea, first.size.area() / 4.0F,
                               second.size.area() * map.area() / 4});  // JPEG halves the colours
  const auto overlay = [&](const Mixture& mixture) {
    return Overlay(channel_of(first, mixture), channel_of(second, mixture), map, area);
  };
  Balance balance;
  if (!have_same_tones(overlay(kLuma))) balance.add(Balance::mutual(Merit::tone));

  std::vector<float> own;
  std::vector<float> other;
  for (const Mixture& mixture : {kBlueness, kRedness}) {
    const Overlay colour = overlay(mixture);
    colour.for_each_shared([&](int x, int y, float level) {
      own.push_back(colour.inner.row(y)[x]);
      other.push_back(level);
    });
  }
  const auto has_colour = [](const std::vector<float>& levels) {
    return std::ranges::any_of(levels, [](float level) { return std::abs(level) > kGreyness; });
  };
  if (!has_colour(own) || !has_colour(other)) {
    if (has_colour(own)) balance.first.insert(Merit::colour);
    if (has_colour(other)) balance.second.insert(Merit::colour);
    return balance;
  }

  const auto dot = [](const std::vector<float>& a, const std::vector<float>& b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0F);
  };
  const float gain = std::sqrt(dot(own, own) / dot(other, other));
  const float shift = std::abs(gain - 1) * std::sqrt(dot(other, other) / other.size());
  if (std::abs(gain - 1) > kSameSaturation && shift > kSameTone)
    balance.add(Balance::mutual(Merit::tone));
  for (std::size_t i = 0; i < own.size(); ++i) {
    // A change of tone clips strong colours, each at another level.
    const float allowed = kWorstColourSpot + std::abs(own[i]) / 4;
    if (std::abs(own[i] - gain * other[i]) > allowed) balance.add(Balance::mutual(Merit::spot));
  }
  return balance;
}

}  // namespace quadrat::copies
