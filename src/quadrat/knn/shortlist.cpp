#include "quadrat/knn/shortlist.h"

#include <algorithm>

#include "quadrat/base/monitored_for.h"

namespace quadrat::knn {
namespace {

constexpr std::size_t kSpare = 32;  // so that a small k does not mean constant tidying

// In a third of the time of std::pop_heap and std::push_heap, whose branches cannot be predicted.
void replace_largest(std::vector<double>& heap, double value) {
  const std::size_t last = heap.size() - 1;
  std::size_t hole = 0;
  for (std::size_t child = 1; child <= last; child = 2 * hole + 1) {
    child += heap[child] < heap[std::min(child + 1, last)];
    if (heap[child] <= value) break;
    heap[hole] = heap[child];
    hole = child;
  }
  heap[hole] = value;
}

}  // namespace

void Shortlist::note_ceiling(double most) {
  if (ceilings_.size() < k_) {
    ceilings_.push_back(most);
    if (ceilings_.size() < k_) return;
    std::ranges::make_heap(ceilings_);
  } else if (most < ceilings_.front()) {
    replace_largest(ceilings_, most);
  }
  query_->narrow(ceilings_.front());
}

void Shortlist::drop_beyond_radius(std::vector<Candidate>& candidates) const {
  const double radius = query_->radius();
  std::size_t kept = 0;
  for (const Candidate candidate : candidates) {
    candidates[kept] = candidate;
    kept += candidate.least <= radius;
  }
  candidates.resize(kept);
}

void Shortlist::visit(std::size_t id) {
  const double dist2 = query_->measure(id, buffer_, tally);
  accept({static_cast<std::int64_t>(id), dist2});
}

void Shortlist::accept(const Neighbor& neighbor) {
  if (!(neighbor.dist2 <= query_->radius())) return;
  measured_.push_back(neighbor);
  note_ceiling(neighbor.dist2);
  if (measured_.size() / 4 > std::max(k_, kSpare)) query_->keep_nearest(measured_);
}

void Shortlist::visit(std::vector<Candidate>& candidates) {
  constexpr std::size_t kAhead = 6;
  drop_beyond_radius(candidates);

  // Until k are known the radius stays, so those need no order.
  if (const std::size_t first = std::min(k_ - ceilings_.size(), candidates.size()); first > 0) {
    std::ranges::nth_element(candidates, candidates.end() - first, std::greater(),
                             &Candidate::least);
    for (std::size_t i = 0; i < first; ++i) {
      if (candidates.size() > kAhead) query_->store().prefetch(candidates.rbegin()[kAhead].id);
      visit(candidates.back().id);
      candidates.pop_back();
    }
    drop_beyond_radius(candidates);
  }
  std::ranges::sort(candidates, {}, &Candidate::least);
  for (std::size_t i = 0, asked = 0; i < candidates.size(); ++i) {
    if (candidates[i].least > query_->radius()) break;
    for (; asked < std::min(i + kAhead, candidates.size()); ++asked) {
      query_->store().prefetch(candidates[asked].id);
    }
    visit(candidates[i].id);
  }
  candidates.clear();
}

void Shortlist::defer(const Candidate& candidate) {
  if (!(candidate.least <= query_->radius())) return;
  deferred_.push_back(candidate);
  if (candidate.most <= query_->radius()) note_ceiling(candidate.most);
  if (deferred_.size() / 4 <= std::max(k_, kSpare)) return;
  drop_beyond_radius(deferred_);
  if (deferred_.size() / 3 > std::max(k_, kSpare)) visit_deferred();  // ties, or coarse codes
}

void Shortlist::visit_deferred() {
  if (deferred_.empty()) return;
  // Their ceilings must go, or a vector would count twice.
  query_->keep_nearest(measured_);
  ceilings_.clear();
  for (const Neighbor& neighbor : measured_) note_ceiling(neighbor.dist2);
  visit(deferred_);
}

void Shortlist::finish() {
  visit_deferred();
  query_->merge(std::move(measured_), tally);
}

void visit_all(Query& query, Run ids, const Monitor& monitor) {
  constexpr double kChunkCost = 1e8;
  const auto chunk = static_cast<std::size_t>(kChunkCost / query.visit_cost()) + 1;
  const auto visit_chunk = [&](std::size_t number, const Monitor&) {
    const std::size_t first = ids.first + number * chunk;
    Shortlist shortlist(query);
    for (std::size_t id = first; id < std::min(first + chunk, ids.end()); ++id) {
      if (query.allows(id)) shortlist.visit(id);
    }
    shortlist.tally.candidates = shortlist.tally.floats.vectors_in;
    shortlist.finish();
  };
  monitored_for(divide_up(ids.size, chunk), query.options().threads, monitor, visit_chunk);
}

SearchResult scan(std::span<const float> vectors, std::size_t dim, std::span<const float> query,
                  const SearchOptions& options) {
  const std::size_t count = check_rows("vectors", vectors, dim);
  const VectorStore store(dim, vectors);
  Query search(store, {}, query, options);
  if (options.k > 0) visit_all(search, {0, count}, {});
  return search.finish();
}

}  // namespace quadrat::knn
