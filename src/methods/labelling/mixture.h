#pragma once

#include <span>
#include <vector>

#include "methods/labelling/matrix.h"

namespace quadrat::labelling {

// The `count` principal axes of the points, one a row, widest first. Axes beyond the points' rank
// are zero.
Matrix principal_axes(const Matrix& points, std::size_t count);

// A row for each point: its coordinates on the axes.
Matrix project(const Matrix& points, const Matrix& axes);

// One term of a Gaussian mixture with full covariances (Newsam et al., Eq. 1).
struct Gaussian {
  // Of the weighted term, up to a constant that all terms share.
  float log_density(std::span<const float> point) const;

  std::vector<float> mean;
  Matrix whitening;     // the inverse of the covariance's Cholesky factor: lower triangular
  float log_scale = 0;  // log(weight) - log(det(covariance)) / 2
};

using Mixture = std::vector<Gaussian>;

// Expectation maximisation, started from equal slices of the points, so it needs no random numbers.
// Terms that lose their points are dropped.
Mixture fit_mixture(const Matrix& points, std::size_t terms);

// A row for each point, a column for each term.
Matrix log_densities(const Mixture& mixture, const Matrix& points);

// For each term, the points that it explains best.
std::vector<Rows> assign(const Matrix& densities);

}  // namespace quadrat::labelling
