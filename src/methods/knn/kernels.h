#pragma once

// The inner loops, compiled for several instruction sets and chosen at run time.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "methods/knn/segment.h"

namespace quadrat::knn {

// These two sum in one fixed order, so every processor gives the same bits.
double dot(std::span<const float> a, const double* b);
double quadratic_form(std::span<const double> weights, std::span<const double> rows, const float* x,
                      const float* y);

// The first `axes` of a stripe as one query sees them: a stored coordinate u differs from the
// query's by gain u - shift. Entries past `axes` are zero.
struct Operand {
  static constexpr std::size_t kDirections = 4;

  const Stripe* stripe = nullptr;
  const std::byte* records = nullptr;
  std::size_t axes = 0;
  float gains[kMaxStripeAxes] = {};
  float shifts[kMaxStripeAxes] = {};
  float directions[kDirections][kMaxStripeAxes] = {};
};

// Adds terms to a sum of squares that is at most the distance: the differences of one operand, or
// the projections of those of all operands on four directions.
struct Step {
  std::vector<Operand> operands;
  bool projects = false;
  std::array<float, Operand::kDirections> slacks{};  // of each projection, for rounding
};

// How far the steps have come with a leaf. A vector's distance is at least √sum - √error2.
struct LeafState {
  std::array<float, kLeafSize> sums;
  std::array<std::uint16_t, kLeafGroups> live;  // a bit for each vector not yet ruled out
  std::uint32_t live_groups;                    // a bit for each entry of `live` that is not zero
  std::uint32_t leaf;
  float error2;
};

// Runs a step on the leaves, rules out vectors that must lie beyond `radius`, and drops leaves that
// have none left. Returns the bytes read.
std::size_t run_step(const Step& step, float radius, std::vector<LeafState*>& leaves);

// Projections on the rows of a lower triangular matrix, for the tree's boxes.
struct BoxTest {
  std::size_t axes = 0;
  bool diagonal = false;
  float gains[kBoxAxes] = {};
  float shifts[kBoxAxes] = {};
  float matrix[kBoxAxes][kBoxAxes] = {};
  float slacks[kBoxAxes] = {};
};

// Squared, for each child of a node.
struct BoxDistances {
  std::array<float, kFanout> nearest;  // a lower bound for every point in the box
  std::array<float, kFanout> centre;
};

BoxDistances measure_boxes(const BoxTest& test, const Node& node);

}  // namespace quadrat::knn
