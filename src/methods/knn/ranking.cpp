#include "methods/knn/ranking.h"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <bit>

namespace quadrat::knn {
namespace {

constexpr std::size_t kFew = 32;

}  // namespace

void sort_neighbors(std::vector<Neighbor>& neighbors) {
  if (neighbors.size() <= kFew) {
    std::ranges::sort(neighbors, std::less());
    return;
  }
  // Such doubles are in the order of their bits.
  std::vector<hwy::uint128_t> keys(neighbors.size());
  std::ranges::transform(neighbors, keys.begin(), [](const Neighbor& neighbor) {
    return hwy::uint128_t{.lo = static_cast<std::uint64_t>(neighbor.id),
                          .hi = std::bit_cast<std::uint64_t>(neighbor.dist2)};
  });
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending());
  std::ranges::transform(keys, neighbors.begin(), [](const hwy::uint128_t& key) {
    return Neighbor{static_cast<std::int64_t>(key.lo), std::bit_cast<double>(key.hi)};
  });
}

void drop_beyond(std::vector<Neighbor>& neighbors, double radius) {
  std::size_t kept = 0;
  for (const Neighbor neighbor : neighbors) {
    neighbors[kept] = neighbor;
    kept += neighbor.dist2 <= radius;
  }
  neighbors.resize(kept);
}

KthSmallest::KthSmallest(std::size_t k) : k_(k) { clear(); }

void KthSmallest::clear() {
  bound_ = std::numeric_limits<double>::infinity();
  values_.assign(k_ <= kFew ? k_ : 0, bound_);
}

void KthSmallest::add(double value) {
  if (value >= bound_) return;
  if (k_ <= kFew) {
    for (std::size_t i = k_ - 1; i > 0; --i) {
      values_[i] = std::max(values_[i - 1], std::min(values_[i], value));
    }
    values_.front() = std::min(values_.front(), value);
    bound_ = values_.back();
    return;
  }
  values_.push_back(value);
  if (values_.size() < k_ || (values_.size() > k_ && values_.size() - k_ < k_ / 8)) return;
  hwy::VQSelect(values_.data(), values_.size(), k_ - 1, hwy::SortAscending());
  values_.resize(k_);
  bound_ = values_.back();
}

}  // namespace quadrat::knn
