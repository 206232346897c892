#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "quadrat/base/monitor.h"

namespace quadrat::knn {

// Fills `order` with the numbers of the `points`, rows of `stride` values, so that each group,
// leaf and node of a segment is a cell of a k-d tree on their first kBoxAxes values.
void kd_order(std::span<const float> points, std::size_t stride, std::span<std::uint32_t> order,
              int threads, const Monitor& monitor);

}  // namespace quadrat::knn
