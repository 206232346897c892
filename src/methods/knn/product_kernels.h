#pragma once

// Matrix products, compiled for several instruction sets and chosen at run time. Unlike a distance,
// their last bits depend on the processor.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace quadrat::knn {

// Rows of numbers, which may be part of longer rows.
template <class Number>
struct RowsOf {
  const Number* values = nullptr;
  std::size_t count = 0;
  std::size_t stride = 0;
};
using RowsView = RowsOf<double>;

// out[i * out_stride + j] is the dot product of the first `size` values of a's row i and b's row j.
void multiply_rows(RowsView a, RowsView b, std::size_t size, double* out, std::size_t out_stride);
void multiply_rows(RowsOf<float> a, RowsOf<float> b, std::size_t size, float* out,
                   std::size_t out_stride);

// out = (x - origin) scales, for each of the rows in `x`.
void shift_and_scale(std::span<const float> x, std::span<const double> origin,
                     std::span<const double> scales, double* out, std::size_t out_stride);

double squared_length(std::span<const double> values);

// To the nearest integers, which must fit.
void round_to_shorts(std::span<const double> values, double factor, std::int16_t* out);

constexpr std::size_t kPanelQueries = 16;
constexpr std::size_t kTileVectors = 12;  // a multiple of what any instruction set takes at once

// Vectors as integers, one after another.
struct ShortVectors {
  std::size_t pairs = 0;  // of values in each
  std::size_t count = 0;
  std::vector<std::int16_t> values;  // these three have room for whole tiles
  std::vector<float> scales;
  std::vector<float> squares;
};

// Queries as integers, side by side.
struct Panel {
  std::vector<std::int16_t> values;  // [pair][query][2]
  float scales[kPanelQueries] = {};
  float thresholds[kPanelQueries] = {};
};

struct Match {
  std::uint16_t vector;
  std::uint16_t query;
  std::int32_t product;
};

// Lists each vector and query unless
//   (their product + allowance) × both scales - the vector's square < the query's threshold.
// `matches` has room for all. Returns their number.
std::size_t find_matches(const ShortVectors& vectors, const Panel& panel, std::int32_t allowance,
                         Match* matches);

}  // namespace quadrat::knn
