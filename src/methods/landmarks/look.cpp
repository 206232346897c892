#include "methods/landmarks/look.h"

#include "base/simd_targets.h"
#include "methods/landmarks/patch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/landmarks/look.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::landmarks::HWY_NAMESPACE {
namespace {

using namespace features::HWY_NAMESPACE;

// The first and last rows of a patch only lend their values to the gradients of the others.
constexpr int kFirst = kPatchSide;
constexpr int kEnd = kPatchArea - kPatchSide;

// Bilinear; the border continues outwards. `map` leads from the patch to columns and rows.
void sample(const Channel& channel, const Affine& map, Patch& patch) {
  const hn::RebindToSigned<Floats> integers;
  const PatchTables& tables = patch_tables();
  const auto [width, height] = channel.size;
  const float* pixels = channel.values.data();
  for (int i = 0; i < kPatchArea; i += kLanes) {
    const Vector u = load(&tables.x[i]);
    const Vector v = load(&tables.y[i]);
    const Vector x =
        hn::Clamp(all(map.xx) * u + all(map.xy) * v + all(map.x0), all(0), all(width - 1.01F));
    const Vector y =
        hn::Clamp(all(map.yx) * u + all(map.yy) * v + all(map.y0), all(0), all(height - 1.01F));
    const auto left = hn::ConvertInRangeTo(integers, x);
    const auto top = hn::ConvertInRangeTo(integers, y);
    std::int32_t places[kLanes];
    hn::StoreU(top * hn::Set(integers, width) + left, integers, places);
    // Copying pairs takes half the reads that gathering would.
    float upper[2 * kLanes];
    float lower[2 * kLanes];
    for (int lane = 0; lane < kLanes; ++lane) {
      hwy::CopyBytes<2 * sizeof(float)>(pixels + places[lane], upper + 2 * lane);
      hwy::CopyBytes<2 * sizeof(float)>(pixels + places[lane] + width, lower + 2 * lane);
    }
    const auto along = [&](const float* pairs) HWY_ATTR {
      Vector before;
      Vector after;
      hn::LoadInterleaved2(kFloats, pairs, before, after);
      return hn::MulAdd(x - hn::ConvertTo(kFloats, left), after - before, before);
    };
    const Vector above = along(upper);
    store(hn::MulAdd(y - hn::ConvertTo(kFloats, top), along(lower) - above, above), &patch[i]);
  }
}

HWY_INLINE Complex gradient_at(const Patch& patch, int i) {
  return {load(&patch[i + 1]) - load(&patch[i - 1]),
          load(&patch[i + kPatchSide]) - load(&patch[i - kPatchSide])};
}

HWY_INLINE float dot(const Patch& a, const Patch& b) {
  Vector even = all(0);
  Vector odd = all(0);
  for (int i = kFirst; i < kEnd; i += 2 * kLanes) {
    even = hn::MulAdd(load(&a[i]), load(&b[i]), even);
    odd = hn::MulAdd(load(&a[i + kLanes]), load(&b[i + kLanes]), odd);
  }
  return sum(even + odd);
}

// Its length is from 0 to 1, as the gradients go from having all directions to having one, and its
// angle is twice theirs.
Point anisotropy(const Patch& patch) {
  const Patch& window = patch_tables().narrow_window;
  Vector xx = all(0);
  Vector yy = all(0);
  Vector xy = all(0);
  for (int i = kFirst; i < kEnd; i += kLanes) {
    const auto [x, y] = gradient_at(patch, i);
    xx += load(&window[i]) * x * x;
    yy += load(&window[i]) * y * y;
    xy += load(&window[i]) * x * y;
  }
  const float energy = sum(xx + yy) + 1e-6F;
  return {sum(xx - yy) / energy, 2 * sum(xy) / energy};
}

Point brighter_side(const Patch& patch) {
  return {dot(patch, patch_tables().moment_x), dot(patch, patch_tables().moment_y)};
}

void describe(const Patch& patch, Look& look) {
  constexpr float kStrengthWeight = 3;  // gives its values the spread of the others
  const PatchTables& tables = patch_tables();
  alignas(64) std::array<Patch, kFields> fields;
  for (int i = kFirst; i < kEnd; i += kLanes) {
    const auto [x, y] = gradient_at(patch, i);
    const Vector slope = length(x, y) + all(1e-3F);
    // The fourth root lets faint edges count nearly as much as glaring ones.
    const Vector strength = hn::Sqrt(hn::Sqrt(slope));
    const Vector inverse = all(1) / slope;
    const Complex direction{x * inverse, y * inverse};
    store(all(kStrengthWeight) * strength, &fields[0][i]);
    Complex harmonic{strength, all(0)};
    for (int field = 1; field < kFields; field += 2) {
      harmonic = times(harmonic, direction);
      store(harmonic.real, &fields[field][i]);
      store(harmonic.imag, &fields[field + 1][i]);
    }
  }
  const Vector mean = all(dot(fields[0], tables.mean));
  for (int i = kFirst; i < kEnd; i += kLanes) store(load(&fields[0][i]) - mean, &fields[0][i]);
  for (std::size_t i = 0; i < look.size(); ++i) {
    const Term& term = tables.terms[i];
    look[i] = dot(fields[term.field], tables.waves[term.wave()]);
  }
}

}  // namespace
}  // namespace quadrat::landmarks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::landmarks {
namespace {

HWY_EXPORT(sample);
HWY_EXPORT(anisotropy);
HWY_EXPORT(brighter_side);
HWY_EXPORT(describe);

// The middle `share` of the frame each way.
Patch patch_of(const ScaleSpace& space, const Affine& frame, float share) {
  constexpr float kBlur = 0.45F / kUsualReach;
  const auto& [channel, step] = space.level_for(kBlur * std::sqrt(frame.area()));
  const Affine to_level{1.0F / step, 0, -0.5F / step, 0, 1.0F / step, -0.5F / step};
  Patch patch;
  HWY_DYNAMIC_DISPATCH(sample)(channel, to_level.after(frame).after({.xx = share, .yy = share}),
                               patch);
  return patch;
}

}  // namespace

Affine frame_of(const Spot& spot, float reach) {
  return {reach * spot.scale, 0, spot.position.x, 0, reach * spot.scale, spot.position.y};
}

Affine unslanted(const ScaleSpace& space, Affine frame) {
  constexpr int kRounds = 2;
  constexpr float kMostAnisotropy = 0.7F;
  for (int round = 0; round < kRounds; ++round) {
    const Point found = HWY_DYNAMIC_DISPATCH(anisotropy)(patch_of(space, frame, 4 / kUsualReach));
    const float length = distance(found, {}) + 1e-6F;
    const float amount = std::min(length, kMostAnisotropy);
    const float longer = std::sqrt(std::sqrt((1 + amount) / (1 - amount)));
    const float mean = (longer + 1 / longer) / 2;
    const float lean = (mean - longer) / length;
    frame = frame.after(
        {mean + lean * found.x, lean * found.y, 0, lean * found.y, mean - lean * found.x, 0});
  }
  return frame;
}

Affine oriented(const ScaleSpace& space, const Affine& frame) {
  const Point side = HWY_DYNAMIC_DISPATCH(brighter_side)(patch_of(space, frame, 5 / kUsualReach));
  const float length = distance(side, {});
  if (length == 0) return frame;
  return frame.after({side.x / length, -side.y / length, 0, side.y / length, side.x / length, 0});
}

Look look_at(const ScaleSpace& space, const Affine& frame) {
  Look look;
  HWY_DYNAMIC_DISPATCH(describe)(patch_of(space, frame, 1), look);
  return look;
}

Look mirrored(Look look) {
  for (std::size_t i = 0; i < look.size(); ++i) {
    if (patch_tables().terms[i].is_odd_in_y()) look[i] = -look[i];
  }
  return look;
}

float handedness(const Look& look) {
  constexpr Term kTwist{2, 1, 0};  // how the slope down changes across
  const auto& terms = patch_tables().terms;
  return look[std::ranges::find(terms, kTwist) - terms.begin()] < 0 ? -1 : 1;
}

}  // namespace quadrat::landmarks
#endif
