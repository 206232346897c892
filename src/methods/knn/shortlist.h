#pragma once

#include <cstddef>
#include <vector>

#include "methods/knn/query.h"
#include "methods/knn/ranking.h"
#include "quadrat/base/monitor.h"

namespace quadrat::knn {

// What one thread has found for a query. The k-th smallest upper bound narrows the query's radius
// (Newsam et al., section 3.1), so most candidates drop out before their floats are read.
// Each id may be given once.
class Shortlist {
 public:
  explicit Shortlist(Query& query);

  // Takes a distance as final.
  void accept(const Neighbor& neighbor);

  // Measures a vector now.
  void visit(std::size_t id);

  // Takes lower bounds. Measures those that the radius admits in their turn, and empties the list.
  void visit(std::vector<Neighbor>& candidates);

  // Takes bounds on a squared distance. Leaves the measuring for later, unless too many wait.
  void defer(std::size_t id, double least, double most);
  std::size_t deferred() const { return deferred_.size(); }
  void visit_deferred();

  // Hands the nearest vectors and the tally to the query.
  void finish();

  Tally tally;

 private:
  void note_ceiling(double most);

  Query* query_;
  std::size_t usual_size_;          // the lists are tidied at a few times this
  std::vector<Neighbor> deferred_;  // with lower bounds
  std::vector<Neighbor> measured_;
  KthSmallest ceilings_;  // of upper bounds, at most one for each vector
  std::vector<float> buffer_;
};

// Visits every vector of `ids` that the query allows.
void visit_all(Query& query, Run ids, const Monitor& monitor);

}  // namespace quadrat::knn
