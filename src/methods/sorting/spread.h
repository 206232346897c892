#pragma once

// How a set of pictures varies. Its few widest directions, such as light against dark, would drown
// all others, so both groups and sorters damp them: an axis keeps the root of its deviation.

#include <span>
#include <vector>

#include "methods/labelling/kernels.h"
#include "methods/labelling/matrix.h"

namespace quadrat::sorting {

using labelling::dot;
using labelling::dot_products;
using labelling::greatest;
using labelling::Matrix;
using labelling::Rows;
using labelling::select;

struct Spread {
  // Along at most `count` principal axes: those on which the points differ at all.
  static Spread of(const Matrix& points, std::size_t count);

  std::vector<float> centre;
  Matrix axes;                 // one a row, of length 1
  std::vector<float> damping;  // what to multiply each coordinate by; 1 for the narrowest axis
};

// to += times * vector.
void add(std::span<const float> vector, float times, std::span<float> to);

void scale(std::span<float> vector, float times);

// Scales it to length 1, unless it is zero. Returns the length that it had.
float normalise(std::span<float> vector);

Matrix centred(Matrix points, std::span<const float> centre);
Matrix normalised(Matrix points);
Matrix transposed(const Matrix& matrix);

}  // namespace quadrat::sorting
