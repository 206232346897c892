#include "methods/copies/sketch.h"

#include <functional>
#include <numeric>
#include <optional>

#include "methods/landmarks/look.h"

namespace quadrat::copies {
namespace {

using landmarks::ScaleSpace;
using landmarks::Spot;

// So coarse that a small, badly compressed copy still has all that is looked at.
constexpr float kWorkingArea = 80 * 80;
constexpr float kSoftening = 0.7F;  // pixels
constexpr int kOctaves = 2;
constexpr std::size_t kMostSpots = 44;
constexpr std::size_t kInnerSpots = 22;
constexpr float kRim = 6;           // pixels
constexpr float kReach = 5;         // of a patch, in units of its spot's scale
constexpr float kFaintest = 0.05F;  // grey levels

// Some places go to spots clear of the rim, which is what crops take and frames or padding drown.
std::vector<Spot> best_spots(const ScaleSpace& space) {
  std::vector<Spot> spots = space.spots(kFaintest);
  // Large spots are favoured, since more of them outlast shrinking and compression.
  std::ranges::stable_sort(spots, std::greater(),
                           [](const Spot& spot) { return spot.contrast * spot.scale; });
  std::vector<Spot> best;
  std::vector<Spot> others;
  for (const Spot& spot : spots) {
    const auto [x, y] = spot.position;
    const float room = std::min({x, y, space.size().width - x, space.size().height - y});
    const bool is_inner = room >= kRim + kReach * spot.scale;
    (is_inner && best.size() < kInnerSpots ? best : others).push_back(spot);
  }
  best.insert(best.end(), others.begin(), others.end());
  best.resize(std::min(best.size(), kMostSpots));
  return best;
}

// A copy is never seen aslant, but it may be mirrored.
Landmark landmark_at(const ScaleSpace& space, const Affine& upright) {
  const Affine frame = oriented(space, upright);
  landmarks::Look values = look_at(space, frame);
  const float mirror = landmarks::handedness(values);
  if (mirror < 0) values = landmarks::mirrored(values);
  const Affine to_shares{.xx = 1.0F / space.size().width, .yy = 1.0F / space.size().height};
  Landmark landmark{to_shares.after(frame).after({.yy = mirror}), {}};
  const auto steadiest = std::span(values).first(landmark.look.size());
  const float length =
      std::sqrt(std::inner_product(steadiest.begin(), steadiest.end(), steadiest.begin(), 1e-6F));
  std::ranges::transform(steadiest, landmark.look.begin(), [&](float value) {
    return static_cast<std::int8_t>(std::lround(value * kLookLength / length));
  });
  return landmark;
}

bool is_flat(const Channel& channel) {
  const auto [darkest, lightest] = std::ranges::minmax(channel.values);
  return lightest - darkest < 10 * kFaintest;
}

}  // namespace

Sketch sketch_of(const Image& picture) {
  const Channel grey = resized(channel_of(picture, kLuma), kWorkingArea);
  if (is_flat(grey)) return {};
  const ScaleSpace space(blurred(grey, kSoftening), kOctaves);
  const auto [width, height] = grey.size;
  Sketch sketch{
      landmark_at(space, {0.4F * width, 0, 0.5F * width, 0, 0.4F * height, 0.5F * height})};
  for (const Spot& spot : best_spots(space))
    sketch.push_back(landmark_at(space, frame_of(spot, kReach)));
  return sketch;
}

}  // namespace quadrat::copies
