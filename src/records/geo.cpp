#include "quadrat/records/geo.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace quadrat {
namespace {

struct Position {
  double longitude;
  double latitude;
};

// The longitude that is equivalent to `longitude` and nearest to `reference`.
double near(double longitude, double reference) {
  return reference + std::remainder(longitude - reference, 360.0);
}

bool holds_longitude(const Bounds& box, double longitude) {
  return box.west <= box.east ? box.west <= longitude && longitude <= box.east
                              : box.west <= longitude || longitude <= box.east;
}

// Bilinear in the lattice; u and v run from 0 to 1 across the picture.
Position interpolate(const Footprint& footprint, double u, double v) {
  const int steps = footprint.steps;
  const int column = std::clamp(static_cast<int>(u * steps), 0, steps - 1);
  const int row = std::clamp(static_cast<int>(v * steps), 0, steps - 1);
  const double across = u * steps - column;
  const double down = v * steps - row;
  const auto node = [&](int dx, int dy) {
    return &footprint.lattice[2 * ((row + dy) * (steps + 1) + column + dx)];
  };
  Position position{0, 0};
  for (const int dy : {0, 1}) {
    for (const int dx : {0, 1}) {
      const double weight = (dx != 0 ? across : 1 - across) * (dy != 0 ? down : 1 - down);
      position.longitude += weight * near(node(dx, dy)[0], node(0, 0)[0]);
      position.latitude += weight * node(dx, dy)[1];
    }
  }
  return position;
}

}  // namespace

bool intersects(const Bounds& a, const Bounds& b) {
  return a.south <= b.north && b.south <= a.north &&
         (holds_longitude(a, b.west) || holds_longitude(b, a.west));
}

std::optional<Bounds> Footprint::bounds_of(const Region& region, Size picture) const {
  if (lattice.empty()) return bounds;
  const auto corner = [&](int dx, int dy) {
    return interpolate(*this, static_cast<double>(region.x + dx) / picture.width,
                       static_cast<double>(region.y + dy) / picture.height);
  };
  const Position centre = corner(region.width / 2, region.height / 2);
  Bounds box{centre.longitude, centre.latitude, centre.longitude, centre.latitude};
  for (const Position& p : {corner(0, 0), corner(region.width, 0), corner(0, region.height),
                            corner(region.width, region.height)}) {
    const double longitude = near(p.longitude, centre.longitude);
    if (std::isnan(longitude + p.latitude)) return std::nullopt;
    box = {std::min(box.west, longitude), std::min(box.south, p.latitude),
           std::max(box.east, longitude), std::max(box.north, p.latitude)};
  }
  box.west = near(box.west, 0);
  box.east = near(box.east, 0);
  return box;
}

}  // namespace quadrat
