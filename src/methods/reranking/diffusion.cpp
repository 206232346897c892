#include "methods/reranking/diffusion.h"

#include <hwy/contrib/sort/vqsort.h>

#include <Eigen/IterativeLinearSolvers>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

#include "methods/knn/product_kernels.h"

namespace quadrat::reranking {
namespace {

using Eigen::Index;
using Eigen::MatrixXf;
using Eigen::VectorXf;
using Graph = Eigen::SparseMatrix<float>;

// docs/figures.md has the measurements behind these.
constexpr Index kNeighbours = 32;
constexpr Index kYardstick = 10;     // a vector's distances count in units of this neighbour's
constexpr float kRanksPerFade = 14;  // an edge weakens by a factor of e over this many ranks,
constexpr float kFadesPerUnit = 4;   // and this many times over a unit of squared distance
constexpr float kPassedOn = 0.95F;   // of what reaches a vector, at each step

constexpr float kTiny = 1e-12F;

// A column for each vector: its weighted difference from the first, and zeros up to a length that
// the kernel takes in whole steps.
MatrixXf points_of(std::span<const float> vectors, std::span<const float> weights) {
  constexpr Index kStep = 16;
  const Index dim = std::ssize(weights);
  const Eigen::Map<const Eigen::ArrayXXf> columns(vectors.data(), dim, std::ssize(vectors) / dim);
  const Eigen::ArrayXf scales = Eigen::ArrayXf::Map(weights.data(), dim).sqrt();
  MatrixXf points((dim + kStep - 1) / kStep * kStep, columns.cols());
  points.topRows(dim) = (columns.colwise() - columns.col(0)).colwise() * scales;
  points.bottomRows(points.rows() - dim).setZero();
  return points;
}

MatrixXf squared_distances(const MatrixXf& points) {
  const std::size_t dim = points.rows();
  const std::size_t count = points.cols();
  // A band at a time, to leave out most of the half that symmetry gives.
  constexpr std::size_t kBand = 12;
  MatrixXf products(count, count);
  for (std::size_t first = 0; first < count; first += kBand) {
    const std::size_t end = std::min(first + kBand, count);
    knn::multiply_rows({&points(0, first), end - first, dim}, {points.data(), end, dim}, dim,
                       &products(0, first), count);
  }
  products.triangularView<Eigen::StrictlyLower>() = products.transpose();
  const VectorXf squares = products.diagonal();
  products = ((-2 * products).colwise() + squares).rowwise() + squares.transpose();
  return products.cwiseMax(0);
}

// Column j has the vectors nearest to vector j, itself included, with ties in order of position.
Eigen::MatrixXi neighbours_of(const MatrixXf& distances) {
  const Index count = distances.cols();
  // The bits of floats that are not negative sort as the floats do. The last ones hold a position.
  const std::uint32_t position = std::bit_ceil<std::uint32_t>(count) - 1;
  Eigen::MatrixXi neighbours(std::min(kNeighbours, count), count);
  std::vector<std::uint32_t> keys(count);
  for (Index j = 0; j < count; ++j) {
    for (std::uint32_t i = 0; i < keys.size(); ++i) {
      keys[i] = (std::bit_cast<std::uint32_t>(distances(i, j)) & ~position) | i;
    }
    hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending());
    for (Index rank = 0; rank < neighbours.rows(); ++rank) {
      neighbours(rank, j) = static_cast<int>(keys[rank] & position);
    }
  }
  return neighbours;
}

VectorXf yardsticks_of(const MatrixXf& distances, const Eigen::MatrixXi& neighbours) {
  const Index rank = std::min(kYardstick, neighbours.rows() - 1);
  return VectorXf::NullaryExpr(distances.cols(), [&](Index j) {
    return std::sqrt(distances(neighbours(rank, j), j) + kTiny);
  });
}

// The lower triangle. An edge is strong if both ends rank each other highly. So a vector that is
// near everything gains little, and nor do those at the list's edge, whose true neighbours are not
// in it.
Graph edges_between(const MatrixXf& distances, const Eigen::MatrixXi& neighbours,
                    const VectorXf& yardsticks) {
  constexpr float kMostFades = 30;  // keeps every sum a normal number
  const Index count = distances.cols();
  Eigen::MatrixX<std::uint8_t> ranks;
  ranks.setConstant(count, count, kNeighbours);
  for (Index j = 0; j < count; ++j) {
    for (Index rank = 0; rank < neighbours.rows(); ++rank) ranks(neighbours(rank, j), j) = rank;
  }
  Graph edges(count, count);
  edges.reserve(count * kNeighbours);
  for (Index j = 0; j < count; ++j) {
    edges.startVec(j);
    for (Index i = j + 1; i < count; ++i) {
      const int both_ranks = ranks(i, j) + ranks(j, i);
      if (both_ranks == 2 * kNeighbours) continue;
      const float fades = static_cast<float>(both_ranks) / kRanksPerFade +
                          kFadesPerUnit * distances(i, j) / (yardsticks[i] * yardsticks[j]);
      edges.insertBack(i, j) = std::exp(-std::min(fades, kMostFades));
    }
  }
  edges.finalize();
  return edges;
}

// What each vector holds in the end, if the first is fed and all pass most of their share on.
VectorXf spread_from_first(const Graph& edges) {
  const Index count = edges.cols();
  const VectorXf degrees = edges.selfadjointView<Eigen::Lower>() * VectorXf::Ones(count);
  const VectorXf scales = degrees.cwiseSqrt().cwiseInverse();
  Graph system(count, count);
  system.setIdentity();
  system -= Graph(kPassedOn * scales.asDiagonal() * edges * scales.asDiagonal());
  Eigen::ConjugateGradient<Graph> solver(system);
  return solver.setTolerance(1e-4F).solve(VectorXf::Unit(count, 0));
}

}  // namespace

std::vector<float> closeness_to_first(std::span<const float> vectors,
                                      std::span<const float> weights) {
  constexpr float kUnreached = 1e-5F;  // less is lost in the solver's error
  if (vectors.size() == weights.size()) return {0};
  const MatrixXf distances = squared_distances(points_of(vectors, weights));
  const Eigen::MatrixXi neighbours = neighbours_of(distances);
  const VectorXf yardsticks = yardsticks_of(distances, neighbours);
  const VectorXf spread = spread_from_first(edges_between(distances, neighbours, yardsticks));
  // Distance keeps a say, for an order that is already nearly right.
  const VectorXf closeness = spread.array().max(kUnreached).log() -
                             distances.col(0).array() / (yardsticks[0] * yardsticks[0]);
  return {closeness.begin(), closeness.end()};
}

}  // namespace quadrat::reranking
