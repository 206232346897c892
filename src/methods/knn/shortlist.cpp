#include "methods/knn/shortlist.h"

#include <algorithm>

#include "base/monitored_for.h"

namespace quadrat::knn {

Shortlist::Shortlist(Query& query)
    : query_(&query),
      usual_size_(std::max<std::size_t>(query.options().k, 32)),
      ceilings_(query.options().k) {
  const std::size_t room = std::min<std::size_t>(usual_size_, 1024);
  deferred_.reserve(4 * room);
  measured_.reserve(room);
}

void Shortlist::note_ceiling(double most) {
  ceilings_.add(most);
  query_->narrow(ceilings_.bound());
}

void Shortlist::visit(std::size_t id) {
  const double dist2 = query_->measure(id, buffer_, tally);
  accept({static_cast<std::int64_t>(id), dist2});
}

void Shortlist::accept(const Neighbor& neighbor) {
  if (!(neighbor.dist2 <= query_->radius())) return;
  measured_.push_back(neighbor);
  note_ceiling(neighbor.dist2);
  if (measured_.size() / 4 > usual_size_) query_->keep_nearest(measured_);
}

void Shortlist::visit(std::vector<Neighbor>& candidates) {
  constexpr std::size_t kAhead = 6;
  drop_beyond(candidates, query_->radius());
  sort_neighbors(candidates);
  for (std::size_t i = 0, asked = 0; i < candidates.size(); ++i) {
    if (candidates[i].dist2 > query_->radius()) break;
    for (; asked < std::min(i + kAhead, candidates.size()); ++asked) {
      query_->store().prefetch(candidates[asked].id);
    }
    visit(candidates[i].id);
  }
  candidates.clear();
}

void Shortlist::defer(std::size_t id, double least, double most) {
  if (!(least <= query_->radius())) return;
  deferred_.push_back({static_cast<std::int64_t>(id), std::max(0.0, least)});
  if (most <= query_->radius()) note_ceiling(most);
  if (deferred_.size() / 4 < usual_size_) return;
  drop_beyond(deferred_, query_->radius());
  if (deferred_.size() / 3 >= usual_size_) visit_deferred();  // ties, or coarse codes
}

void Shortlist::visit_deferred() {
  if (deferred_.empty()) return;
  // Their ceilings must go, or a vector would count twice.
  drop_beyond(measured_, query_->radius());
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
    const std::size_t end = std::min(first + chunk, ids.end());
    for (std::size_t id = first; (id = query.next_allowed(id, end)) < end; ++id)
      shortlist.visit(id);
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
