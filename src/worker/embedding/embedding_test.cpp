#include <hwy/targets.h>

#include <cmath>
#include <numbers>
#include <numeric>
#include <random>

#include "base/testing.h"
#include "worker/embedding/attention.h"
#include "worker/embedding/norm.h"
#include "worker/embedding/products.h"

namespace quadrat::embedding {
namespace {

struct Matrix {
  std::size_t count;
  std::size_t width;
  std::vector<float> values = std::vector<float>(count * width);

  Rows<const float> in() const { return {values.data(), count, width}; }
  Rows<float> out() { return {values.data(), count, width}; }
};

Matrix random_matrix(std::size_t count, std::size_t width, unsigned seed, float mean = 0) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(mean);
  Matrix matrix{count, width};
  for (float& value : matrix.values) value = normal(random);
  return matrix;
}

double dot(const float* a, const float* b, std::size_t size) {
  return std::inner_product(a, a + size, b, 0.0);
}

Matrix product(const Matrix& x, const Matrix& weights, Blocks blocks = Blocks::short_ones) {
  Matrix result{x.count, weights.count};
  multiply(x.in(), {pack_weights(weights.in(), blocks), blocks}, result.out());
  return result;
}

// To within `share` of the product of the two rows' lengths.
void expect_true_product(const Matrix& x, const Matrix& weights, double share,
                         Blocks blocks = Blocks::short_ones) {
  const Matrix result = product(x, weights, blocks);
  for (std::size_t i = 0; i < x.count; ++i) {
    for (std::size_t j = 0; j < weights.count; ++j) {
      const float* a = x.in()[i];
      const float* b = weights.in()[j];
      const double lengths = std::sqrt(dot(a, a, x.width) * dot(b, b, x.width));
      ASSERT_NEAR(result.in()[i][j], dot(a, b, x.width), share * lengths) << i << ", " << j;
    }
  }
}

class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { hwy::SetSupportedTargetsForTest(GetParam()); }
  void TearDown() override { hwy::SetSupportedTargetsForTest(0); }
};

INSTANTIATE_TEST_SUITE_P(EachTarget, Kernels,
                         testing::ValuesIn(hwy::SupportedAndGeneratedTargets()));

TEST_P(Kernels, MultiplyEveryShape) {
  for (const std::size_t rows : {1, 6, 15}) {
    for (const std::size_t inputs : {1, 63, 64, 200, 768, 1100}) {
      for (const std::size_t outputs : {1, 16, 33, 70}) {
        for (const Blocks blocks : {Blocks::short_ones, quickest_blocks()}) {
          expect_true_product(random_matrix(rows, inputs, 1), random_matrix(outputs, inputs, 2),
                              0.09 / std::sqrt(inputs), blocks);
        }
      }
    }
  }
}

// Rows that are parallel or opposite reach the bound on the 16-bit sums, however sparse they are.
TEST_P(Kernels, SumsNeverOverflow) {
  for (Matrix x : {random_matrix(128, 64, 3), random_matrix(128, 64, 4, 1000)}) {
    for (std::size_t row = 0; row < x.count; ++row) {
      std::fill(x.out()[row] + row / 2, x.out()[row] + x.width, 0);
      if (row % 2 == 1) std::transform(x.in()[row], x.in()[row + 1], x.out()[row], std::negate());
    }
    expect_true_product(x, x, 0.03);
  }
}

TEST_P(Kernels, AHugeInputBlursOnlyItsBlock) {
  Matrix x = random_matrix(2, 128, 5);
  Matrix weights = random_matrix(20, 128, 6);
  for (std::size_t row = 0; row < weights.count; ++row) std::fill_n(weights.out()[row], 64, 0);
  const Matrix before = product(x, weights);
  x.values[3] = 1e4;
  EXPECT_THAT(product(x, weights).values,
              testing::Pointwise(testing::FloatNear(1e-6), before.values));
}

// One step for the 768 values as they are would be off by about 6.
TEST_P(Kernels, AHugeInputBlursTheQuickestBlocksLittle) {
  Matrix x = random_matrix(1, 768, 5);
  Matrix weights = random_matrix(200, 768, 6);
  x.values[3] = 100;
  const Matrix result = product(x, weights, quickest_blocks());
  double squares = 0;
  for (std::size_t j = 0; j < weights.count; ++j) {
    squares += std::pow(result.values[j] - dot(x.in()[0], weights.in()[j], x.width), 2);
  }
  EXPECT_LT(std::sqrt(squares / weights.count), 2.5);
}

TEST_P(Kernels, NormalisedRowsHaveTheGivenMeanAndSpread) {
  const Matrix x = random_matrix(3, 37, 10, 500);
  Matrix result{x.count, x.width};
  normalise(x.in(), std::vector(x.width, 2.0F), std::vector(x.width, 1.0F), 0, result.out());
  for (std::size_t row = 0; row < x.count; ++row) {
    const float* values = result.in()[row];
    EXPECT_NEAR(std::accumulate(values, values + x.width, 0.0) / x.width, 1, 1e-3);
    EXPECT_NEAR(dot(values, values, x.width) / x.width, 1 + 2 * 2, 2e-3);
  }
}

TEST_P(Kernels, ActivationsFollowTheBias) {
  std::vector<float> bias{-1e6, -30, -3, -1, -0.2, 0, 0.5, 2, 30, 1e6};
  const Matrix zeros{bias.size(), 1};
  for (const Activation activation : {Activation::gelu, Activation::quick_gelu}) {
    Matrix result{1, bias.size()};
    multiply(Matrix{1, 1}.in(), {pack_weights(zeros.in()), Blocks::short_ones, bias, activation},
             result.out());
    for (std::size_t i = 0; i < bias.size(); ++i) {
      const double x = bias[i];
      const double share = activation == Activation::gelu ? std::erfc(-x / std::numbers::sqrt2) / 2
                                                          : 1 / (1 + std::exp(-1.702 * x));
      EXPECT_NEAR(result.values[i], x * share, 5.2e-4 + 1e-6 * std::abs(x));
    }
  }
}

TEST_P(Kernels, AttentionIsTheSoftmaxMeanOfTheValues) {
  constexpr std::size_t kHeads = 3;
  constexpr std::size_t kWidth = 24;
  const Matrix queries = random_matrix(7, kHeads * kWidth, 7);
  const Matrix keys = random_matrix(70, kHeads * kWidth, 8, 50);
  const Matrix values = random_matrix(70, kHeads * kWidth, 9);
  Matrix result{queries.count, queries.width};
  attend(queries.in(), keys.in(), values.in(), kHeads, result.out());
  for (std::size_t row = 0; row < result.count; ++row) {
    for (std::size_t i = 0; i < result.width; ++i) {
      const std::size_t head = i / kWidth * kWidth;
      double sum = 0;
      double shares = 0;
      for (std::size_t key = 0; key < keys.count; ++key) {
        const double score = dot(queries.in()[row] + head, keys.in()[key] + head, kWidth);
        const double share = std::exp(score / std::sqrt(kWidth));
        sum += share * values.in()[key][i];
        shares += share;
      }
      ASSERT_NEAR(result.in()[row][i], sum / shares, 0.04);
    }
  }
}

}  // namespace
}  // namespace quadrat::embedding
