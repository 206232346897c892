#pragma once

// The grid on which a patch is sampled, and the weights that turn its samples into a look.

#include <array>

#include "methods/landmarks/look.h"

namespace quadrat::landmarks {

inline constexpr int kPatchSide = 16;
inline constexpr int kPatchArea = kPatchSide * kPatchSide;
using Patch = std::array<float, kPatchArea>;  // row by row

// The gradient's strength; then that times the cosine and the sine of its angle, of twice its angle
// and of three times its angle.
inline constexpr int kFields = 7;
inline constexpr int kHighestFrequency = 5;

// One value of a look: how much a field has of a wave with so many half periods across and down.
struct Term {
  int field = 0;
  int across = 0;
  int down = 0;

  int wave() const { return (across + down) * (across + down + 1) / 2 + across; }
  bool is_odd_in_y() const { return (down % 2 == 1) != (field > 0 && field % 2 == 0); }
  bool operator==(const Term&) const = default;
};

// All weights are zero outside the disc that fits the patch, and so on its border.
struct alignas(64) PatchTables {
  Patch x;  // of each sample, between -1 and 1
  Patch y;
  Patch narrow_window;
  Patch mean;
  Patch moment_x;
  Patch moment_y;
  std::array<Patch, (kHighestFrequency + 1) * (kHighestFrequency + 2) / 2> waves;  // orthonormal
  std::array<Term, std::tuple_size_v<Look>> terms;
};

const PatchTables& patch_tables();

}  // namespace quadrat::landmarks
