#pragma once

// From a query's clauses to one measure and its scorers (docs/searching.md).

#include "operations/query/corpus.h"
#include "operations/query/words.h"
#include "operations/ranking/scorers.h"

namespace quadrat {

struct Strategy {
  Needs needs;
  Measure measure;
  std::vector<Scorer> scorers;
  std::optional<Words> words;
};

// The analyses that the query's examples should have. Throws if the index cannot answer it.
ExtractorSet analyses_wanted(const Query& query, const RowFormat& format);

Strategy strategy_for(Corpus& corpus, const Monitor& monitor);

// Puts the rows that lack an analysis on the scale of those that have it. The corpus must have made
// its selection.
void calibrate(Measure& measure, Corpus& corpus);

}  // namespace quadrat
