#pragma once

// What a search needs of the place where the rows are: one collection, or shards.

#include <set>

#include "operations/query/filters.h"
#include "operations/ranking/ranking.h"

namespace quadrat {

// The calls come in this order.
class Corpus {
 public:
  virtual ~Corpus() = default;

  // With its examples and labels filled in.
  virtual const Query& query() const = 0;
  virtual const RowFormat& format() const = 0;
  virtual workers::Pool& workers() = 0;

  // As gaps_in.
  virtual std::set<ExtractorSet> gaps() const = 0;

  // Applies the filters.
  virtual void select(Needs needs) = 0;

  // For each probe, the `count` smallest squared distances among the complete rows.
  virtual std::vector<std::vector<double>> sample(std::span<const Probe> probes,
                                                  std::size_t count) = 0;

  // A ranking whose shortlist of `count` is exact, confined to the survivors if the query has any.
  // It lasts until the next call, which must be for the same measure.
  virtual Ranking& ranking(const Measure& measure, std::size_t count) = 0;

  virtual LeftOut left_out() const = 0;

  // Adds what only this kind of corpus can say, while the measure still exists.
  virtual void complete(Answer&) {}
};

// The hits of the corpus's query: filters, an exact shortlist, scorers, folding and a screen.
Answer answer_query(Corpus& corpus, const Monitor& monitor);

}  // namespace quadrat
