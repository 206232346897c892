#pragma once

// Rings in the plane of longitude and latitude, where edges are straight (RFC 7946 §3.1.1).

#include <vector>

#include "quadrat/records/geo.h"

namespace quadrat {

// The longitude that is equivalent to `longitude` and nearest to `reference`.
double longitude_near(double longitude, double reference);

// The parts of a ring that lie within a box, on whichever turn around the Earth. Both may reach
// past ±180°, and the box has its west below its east. The parts have the longitudes of the box.
std::vector<Ring> parts_within(const Ring& ring, const Bounds& box);

}  // namespace quadrat
