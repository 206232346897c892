#include "methods/knn/linear_algebra.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <limits>

#include "methods/knn/product_kernels.h"

namespace quadrat::knn {
namespace {

using Eigen::MatrixXd;
using EigenSolver = Eigen::SelfAdjointEigenSolver<MatrixXd>;

// Eigen is column-major, so each row of a Matrix is a column here.
Eigen::Map<const MatrixXd> as_columns(const Matrix& matrix) {
  return MatrixXd::Map(matrix.values.data(), matrix.columns, matrix.rows);
}

Matrix from_columns(const MatrixXd& columns) {
  return {std::span(columns.data(), columns.size()), static_cast<std::size_t>(columns.rows())};
}

// Eigen's own products use only the instructions that every processor has.
RowsView columns_of(const Eigen::Ref<const MatrixXd>& x) {
  return {x.data(), static_cast<std::size_t>(x.cols()), static_cast<std::size_t>(x.outerStride())};
}

// A'B.
MatrixXd inner_products(const Eigen::Ref<const MatrixXd>& a, const Eigen::Ref<const MatrixXd>& b) {
  MatrixXd products(a.cols(), b.cols());
  multiply_rows(columns_of(b), columns_of(a), a.rows(), products.data(), a.cols());
  return products;
}

// The lower triangle of X X'.
MatrixXd gram(const MatrixXd& x) {
  constexpr Eigen::Index kDepth = 512;
  constexpr Eigen::Index kBand = 48;
  MatrixXd product = MatrixXd::Zero(x.rows(), x.rows());
  for (Eigen::Index first = 0; first < x.cols(); first += kDepth) {
    const MatrixXd part = x.middleCols(first, std::min(kDepth, x.cols() - first)).transpose();
    for (Eigen::Index left = 0; left < x.rows(); left += kBand) {
      const Eigen::Index below = x.rows() - left;
      const Eigen::Index band = std::min(kBand, below);
      product.block(left, left, below, band) +=
          inner_products(part.rightCols(below), part.middleCols(left, band));
    }
  }
  return product;
}

MatrixXd orthonormalized(const MatrixXd& columns) {
  return columns.householderQr().householderQ() *
         MatrixXd::Identity(columns.rows(), columns.cols());
}

}  // namespace

std::optional<Matrix> square_root(const Matrix& symmetric, double tolerance) {
  const MatrixXd matrix = as_columns(symmetric);
  if (const Eigen::LLT<MatrixXd> cholesky(matrix); cholesky.info() == Eigen::Success) {
    return from_columns(cholesky.matrixL());
  }
  const EigenSolver solver(matrix);
  const Eigen::VectorXd& values = solver.eigenvalues();
  if (solver.info() != Eigen::Success || values[0] < -tolerance * values.maxCoeff()) {
    return std::nullopt;
  }
  const double noise = values.maxCoeff() * values.size() * std::numeric_limits<double>::epsilon();
  const Eigen::Index rank = (values.array() > noise).count();
  return from_columns(solver.eigenvectors().rightCols(rank) *
                      values.tail(rank).cwiseSqrt().asDiagonal());
}

PrincipalAxes principal_axes(const Matrix& samples, std::size_t count) {
  MatrixXd centred = as_columns(samples);
  centred.colwise() -= Eigen::VectorXd(centred.rowwise().mean());
  const EigenSolver solver(gram(centred));
  const Eigen::VectorXd variances = solver.eigenvalues().tail(count).reverse() / samples.rows;
  return {from_columns(solver.eigenvectors().rightCols(count).rowwise().reverse()),
          {variances.begin(), variances.end()}};
}

std::optional<Matrix> projected_metric(const Matrix& axes, std::span<const double> weights,
                                       const Matrix& rows) {
  const auto diagonal = Eigen::VectorXd::Map(weights.data(), weights.size());
  MatrixXd whitened = as_columns(axes);
  if (rows.rows == 0) {
    whitened.array().colwise() *= Eigen::ArrayXd(diagonal.array().rsqrt());
  } else {
    MatrixXd metric = gram(as_columns(rows));
    metric.diagonal() += diagonal;
    const Eigen::LLT<MatrixXd> cholesky(metric);
    if (cholesky.info() != Eigen::Success) return std::nullopt;
    cholesky.matrixL().solveInPlace(whitened);
  }
  const Eigen::LLT<MatrixXd> cholesky(gram(whitened.transpose()));
  if (cholesky.info() != Eigen::Success) return std::nullopt;
  MatrixXd inverse = MatrixXd::Identity(axes.rows, axes.rows);
  cholesky.matrixL().solveInPlace(inverse);
  return from_columns(inverse.transpose());
}

Matrix telling_directions(const Matrix& r, const Matrix& samples, std::size_t count) {
  MatrixXd images = inner_products(as_columns(r), as_columns(samples));
  for (auto image : images.colwise()) image.normalize();  // or far samples would decide alone

  // Orthogonal iteration: near enough to the leading eigenvectors, at a fraction of their cost.
  MatrixXd basis = images.leftCols(count);
  for (int round = 0; round < 2; ++round) {
    const MatrixXd along = inner_products(images, basis);
    basis = orthonormalized(inner_products(images.transpose(), along));
  }
  return from_columns(inner_products(as_columns(r).transpose(), basis));
}

}  // namespace quadrat::knn
