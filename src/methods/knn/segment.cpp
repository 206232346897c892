#include "methods/knn/segment.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace quadrat::knn {
namespace {

// Short stripes first, where most vectors are ruled out. After the head, none spans two blocks.
std::vector<Run> principal_runs(std::span<const std::uint32_t> axis_blocks) {
  std::vector<Run> runs;
  for (std::size_t first = 0; first < axis_blocks.size(); first = runs.back().end()) {
    const std::size_t longest = std::clamp<std::size_t>(first, 8, kHeadAxes);
    Run run{first, 1};
    while (run.size < longest && run.end() < axis_blocks.size() &&
           (first < kHeadAxes || axis_blocks[run.end()] == axis_blocks[first])) {
      ++run.size;
    }
    runs.push_back(run);
  }
  return runs;
}

template <class T>
Section<T> reserve(std::size_t& bytes, std::size_t count) {
  const Section<T> section{bytes, count};
  bytes += round_up(count * sizeof(T), kLineBytes);
  return section;
}

}  // namespace

ArrayPlaces::ArrayPlaces(const Space& space, Run ids, std::vector<std::uint32_t> axis_blocks)
    : ids(ids), axis_blocks(std::move(axis_blocks)) {
  origins = reserve<double>(bytes, space.dim);
  extents = reserve<double>(bytes, space.dim);
  variances = reserve<float>(bytes, this->axis_blocks.size());
  for (const std::uint32_t block : this->axis_blocks) {
    axes.push_back(reserve<float>(bytes, space.blocks[block].size));
  }
  for (std::size_t below = leaf_count(); tree.empty() || below > 1; below = tree.back().count) {
    tree.push_back(reserve<Node>(bytes, divide_up(below, kFanout)));
  }
  members = reserve<std::uint32_t>(bytes, ids.size);

  const auto stripe_of = [&](Run run) {
    const Stripe stripe{run, space.bits, bytes};
    bytes += leaf_count() * stripe.record_bytes();
    return stripe;
  };
  for (const Run& run : principal_runs(this->axis_blocks)) principal.push_back(stripe_of(run));
  for (const Run& block : space.blocks) {
    for (std::size_t first = block.first; first < block.end(); first += kMaxStripeAxes) {
      plain.push_back(stripe_of({first, std::min(kMaxStripeAxes, block.end() - first)}));
    }
  }
}

double principal_extent(const Space& space, std::span<const double> extents) {
  double sum = std::numeric_limits<double>::min();
  for (std::size_t i = 0; i < space.dim; ++i) {
    sum += space.typical_weights[i] * extents[i] * extents[i];
  }
  return std::sqrt(sum);
}

}  // namespace quadrat::knn
