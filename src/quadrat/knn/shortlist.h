#pragma once

#include <cstddef>
#include <vector>

#include "quadrat/base/monitor.h"
#include "quadrat/knn/query.h"

namespace quadrat::knn {

// A vector that its codes did not rule out, with bounds on its squared distance.
struct Candidate {
  double least = 0;
  double most = 0;
  std::size_t id = 0;
};

// What one thread has found for a query. The k-th smallest upper bound narrows the query's radius
// (Newsam et al., section 3.1), so most candidates drop out before their floats are read.
// Each id may be given once.
class Shortlist {
 public:
  explicit Shortlist(Query& query) : query_(&query), k_(query.options().k) {}

  // Takes a distance as final.
  void accept(const Neighbor& neighbor);

  // Measures a vector now.
  void visit(std::size_t id);

  // Measures those that the radius still admits in their turn, and empties the list.
  void visit(std::vector<Candidate>& candidates);

  // Leaves the measuring for later, unless too many are waiting.
  void defer(const Candidate& candidate);
  std::size_t deferred() const { return deferred_.size(); }
  void visit_deferred();

  // Hands the nearest vectors and the tally to the query.
  void finish();

  Tally tally;

 private:
  void note_ceiling(double most);
  void drop_beyond_radius(std::vector<Candidate>& candidates) const;

  Query* query_;
  std::size_t k_;
  std::vector<Candidate> deferred_;
  std::vector<Neighbor> measured_;
  std::vector<double> ceilings_;  // the k smallest upper bounds; a heap once there are k
  std::vector<float> buffer_;
};

// Visits every vector of `ids` that the query allows.
void visit_all(Query& query, Run ids, const Monitor& monitor);

}  // namespace quadrat::knn
