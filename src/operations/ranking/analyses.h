#pragma once

// Rows and examples may lack some of an index's analyses, such as a model that is being added.

#include <set>
#include <vector>

#include "storage/index/snapshot.h"

namespace quadrat {

// The analyses that a search compares.
struct Needs {
  ExtractorSet used = 0;    // none in a search by labels alone
  bool all = false;         // else a file is compared by those of them that it has
  ExtractorSet absent = 0;  // those that the index lacks altogether, as a shard's may

  ExtractorSet usable(ExtractorSet missing) const {
    const ExtractorSet has = used & ~missing & ~absent;
    return all && has != used ? 0 : has;
  }
};

// The different sets of extractors that files of an index lack.
std::set<ExtractorSet> gaps_in(const SearchIndex& index);

inline ExtractorSet all_of(const RowFormat& format) { return format.missing_from(Vectors{}); }

ExtractorSet missing_from(const SearchIndex& index, RowId row);

// A row's values, or their weights, with zeros outside these analyses.
std::vector<float> only(ExtractorSet analyses, std::span<const float> row, const RowFormat& format);

}  // namespace quadrat
