#pragma once

#include "methods/features/plane.h"

namespace quadrat::features {

// In grey levels a pixel. Like the Gabor bank, derivatives take no difference across the border or
// to a pixel without data.
struct Gradient {
  Plane x;
  Plane y;
  Plane length;
};

// By Scharr's operator, whose response hardly depends on an edge's direction.
Gradient gradient_of(const Plane& plane, const Plane& coverage);

// The parts of the Hessian that do not change when the picture is turned.
struct Curvature {
  Plane sum;         // of its eigenvalues: positive in a dark spot, negative in a bright one
  Plane difference;  // of its eigenvalues: large along a line and at a saddle
};

Curvature curvature_of(const Plane& plane, const Gradient& gradient, const Plane& coverage);

}  // namespace quadrat::features
