#include "methods/copies/exposure.h"

#include <cmath>

#include "methods/landmarks/least_squares.h"

namespace quadrat::copies {
namespace {

constexpr float kLeastSlope = 0.2F;
constexpr float kGreatestSlope = 2;
constexpr float kStiffness = 0.01F;  // keeps the curve straight where the levels span little

}  // namespace

ToneTable Exposure::fit() const {
  Sums all;
  for (const auto& [count, from, to] : by_level_) {
    all = {all.count + count, all.from + from, all.to + to};
  }
  if (all.count == 0) return {};
  const auto centred = [&](double level) {
    return static_cast<float>((level - all.from / all.count) / 128);
  };
  landmarks::LeastSquares equations;
  equations.add({0, 0, kStiffness}, 0);
  equations.add({0, 0, 0, kStiffness}, 0);
  for (const auto& [count, from, to] : by_level_) {
    if (count == 0) continue;
    const float x = centred(from / count);
    const auto w = static_cast<float>(std::sqrt(count / all.count));
    equations.add({w, w * x, w * x * x, w * x * x * x}, static_cast<float>(w * to / count / 128));
  }
  const landmarks::LeastSquares::Row cubic = equations.solve();

  ToneTable table;
  for (std::size_t level = 1; level < table.levels.size(); ++level) {
    const float x = centred(level - 0.5);
    const float slope = cubic[1] + 2 * cubic[2] * x + 3 * cubic[3] * x * x;
    table.levels[level] = table.levels[level - 1] + std::clamp(slope, kLeastSlope, kGreatestSlope);
  }
  double excess = -all.to;
  for (const auto& [count, from, to] : by_level_) {
    if (count > 0) excess += count * table(static_cast<float>(from / count));
  }
  for (float& level : table.levels) level -= static_cast<float>(excess / all.count);
  return table;
}

}  // namespace quadrat::copies
