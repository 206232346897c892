#pragma once

// Searching several collections as one, wherever they are (docs/cluster.md).
//
// The coordinator learns the measure, and has each shard send an excerpt: its nearest rows, and the
// key frames around them. Scoring and folding then happen once, on the joined excerpts, in the code
// that serves a single collection.

#include <functional>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

// How to reach the shards.
struct Shards {
  std::size_t count = 0;

  // Has answer_as_shard() run on the request in each of the shards from `first` to before `last`,
  // and returns all their replies in that order, or throws.
  std::function<std::vector<Bytes>(const Bytes& request, std::size_t first, std::size_t last)> ask;
};

Bytes answer_as_shard(Collection& shard, const Bytes& message, const Monitor& monitor = {});

// The hits that search() would give on the shards' merged collection, without the survivors. No two
// shards may hold the same path. The approximate layers are refused.
Answer search_shards(const Shards& shards, Query query, const Monitor& monitor = {});

}  // namespace quadrat
