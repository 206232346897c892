#include "records/rings.h"

#include <algorithm>
#include <cmath>

namespace quadrat {
namespace {

using Axis = double Position::*;

// Sutherland and Hodgman's step: keeps what lies above `limit` if `side` is 1, below if it is -1.
Ring cut(const Ring& ring, Axis axis, double limit, int side) {
  const auto depth = [&](const Position& point) { return side * (point.*axis - limit); };
  Ring kept;
  for (std::size_t i = 0; i + 1 < ring.size(); ++i) {
    const Position& from = ring[i];
    const Position& to = ring[i + 1];
    if (depth(from) >= 0) kept.push_back(from);
    if (depth(from) * depth(to) < 0) {
      const double along = depth(from) / (depth(from) - depth(to));
      kept.push_back({std::lerp(from.longitude, to.longitude, along),
                      std::lerp(from.latitude, to.latitude, along)});
      kept.back().*axis = limit;
    }
  }
  if (!kept.empty()) kept.push_back(kept.front());
  return kept;
}

}  // namespace

double longitude_near(double longitude, double reference) {
  return longitude - 360 * std::rint((longitude - reference) / 360);
}

std::vector<Ring> parts_within(const Ring& ring, const Bounds& box) {
  if (ring.empty()) return {};
  const auto [west, east] = std::ranges::minmax(ring, {}, &Position::longitude);
  std::vector<Ring> parts;
  for (auto turns = std::lround(std::floor((box.west - east.longitude) / 360)) + 1;
       west.longitude + 360.0 * turns < box.east; ++turns) {
    Ring part = ring;
    for (Position& point : part) point.longitude += 360.0 * turns;
    part = cut(cut(part, &Position::longitude, box.west, 1), &Position::longitude, box.east, -1);
    part = cut(cut(part, &Position::latitude, box.south, 1), &Position::latitude, box.north, -1);
    if (part.size() >= 4) parts.push_back(std::move(part));
  }
  return parts;
}

}  // namespace quadrat
