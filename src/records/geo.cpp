#include "quadrat/records/geo.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "records/rings.h"

namespace quadrat {
namespace {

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
      position.longitude += weight * longitude_near(node(dx, dy)[0], node(0, 0)[0]);
      position.latitude += weight * node(dx, dy)[1];
    }
  }
  return position;
}

// Whether a line that is `pixels` long strays by less than half a pixel from its chord.
bool is_straight(const Ring& line, double pixels) {
  const Position& first = line.front();
  const double east = line.back().longitude - first.longitude;
  const double north = line.back().latitude - first.latitude;
  return std::ranges::all_of(line, [&](const Position& point) {
    const double cross =
        east * (point.latitude - first.latitude) - north * (point.longitude - first.longitude);
    return 2 * pixels * std::abs(cross) <= east * east + north * north;
  });
}

// Around a region. Longitudes are followed from point to point, so the date line is no edge.
Ring trace(const Footprint& footprint, const Region& region, Size picture) {
  const double left = 1.0 * region.x / picture.width;
  const double right = 1.0 * (region.x + region.width) / picture.width;
  const double top = 1.0 * region.y / picture.height;
  const double bottom = 1.0 * (region.y + region.height) / picture.height;
  const std::array us{left, left, right, right, left};
  const std::array vs{top, bottom, bottom, top, top};
  Ring ring{interpolate(footprint, left, top)};
  for (int side = 0; side < 4; ++side) {
    Ring line{ring.back()};
    for (int step = 1; step <= footprint.steps; ++step) {
      const double along = 1.0 * step / footprint.steps;
      Position point = interpolate(footprint, std::lerp(us[side], us[side + 1], along),
                                   std::lerp(vs[side], vs[side + 1], along));
      point.longitude = longitude_near(point.longitude, line.back().longitude);
      line.push_back(point);
    }
    const bool straight = is_straight(line, side % 2 == 0 ? region.height : region.width);
    ring.insert(ring.end(), straight ? line.end() - 1 : line.begin() + 1, line.end());
  }
  return ring;
}

// Twice the area; positive if the ring runs anticlockwise.
double signed_area(const Ring& ring) {
  double area = 0;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    area += (ring[i - 1].longitude - ring[i].longitude) *
            (ring[i - 1].latitude + ring[i].latitude - 2 * ring[0].latitude);
  }
  return area;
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
    const double longitude = longitude_near(p.longitude, centre.longitude);
    if (std::isnan(longitude + p.latitude)) return std::nullopt;
    box = {std::min(box.west, longitude), std::min(box.south, p.latitude),
           std::max(box.east, longitude), std::max(box.north, p.latitude)};
  }
  box.west = longitude_near(box.west, 0);
  box.east = longitude_near(box.east, 0);
  return box;
}

std::vector<Ring> Footprint::outline_of(const Region& region, Size picture) const {
  if (lattice.empty()) return {};
  Ring ring = trace(*this, region, picture);
  if (std::isnan(signed_area(ring))) return {};
  // An edge that goes once around the Earth encloses a pole.
  if (const Position start = ring.front();
      std::abs(ring.back().longitude - start.longitude) > 180) {
    const double pole = std::copysign(90, start.latitude);
    ring.insert(ring.end(), {{ring.back().longitude, pole}, {start.longitude, pole}, start});
  }
  if (signed_area(ring) < 0) std::ranges::reverse(ring);
  return parts_within(ring, {-180, -90, 180, 90});
}

}  // namespace quadrat
