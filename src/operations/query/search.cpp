#include "quadrat/search/search.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "operations/query/collection_corpus.h"
#include "operations/query/same.h"
#include "operations/query/words.h"

namespace quadrat {

void validate(const Query& query) {
  if (query.k < 1 || query.k > kMostHits) {
    throw UsageError("k is {}, not from 1 to {}", query.k, kMostHits);
  }
  const auto check_count = [](const char* option, int count, int least) {
    if (count < least || count > kMostHits) {
      throw UsageError(About(option), "is {}, not from 1 to {}", count, kMostHits);
    }
  };
  check_count("per_file", query.per_file.value_or(1), 1);
  check_count("keep", query.keep.value_or(Keep{}).count, 0);
  if (const double within = query.within.value_or(0); std::isnan(within) || within < 0) {
    throw UsageError(About("within"), "is {}, but a distance cannot be negative", within);
  }
  for (const Example& example : query.examples) {
    if (!std::isfinite(example.relevance)) {
      throw UsageError(About(to_string(example.address)), "its relevance is {}", example.relevance);
    }
  }
  check_same(query);
  Words::check(query);
}

Answer search(Collection& collection, const Query& query, const Monitor& monitor) {
  validate(query);
  if (query.same) return search_for_same(collection, query, monitor);
  CollectionCorpus corpus(collection, query, monitor);
  corpus.fill_in_query();
  return answer_query(corpus, monitor);
}

Answer with_liked_first(Collection& collection, Answer answer, const Monitor& monitor) {
  const Session session = collection.read();
  std::vector<Hit> liked;
  std::size_t outside = 0;
  for (const Example& example : answer.examples) {
    if (example.relevance < 0) continue;
    const auto file = catalog::find_file(session.database(), example.address.path.string());
    if (!file || file->content != example.content) {
      ++outside;
      continue;
    }
    const FileFacts facts = facts_of(session.database(), file->id);
    Hit& hit =
        liked.emplace_back(hit_at(example.address, facts, facts.frames_at(example.address).first));
    hit.presence = example.presence;
    hit.is_liked = true;
  }
  if (outside > 0) {
    monitor.warn(fmt::format("left out {} that the collection does not hold",
                             count_of(outside, "liked example")));
  }
  answer.hits.insert(answer.hits.begin(), liked.begin(), liked.end());
  return answer;
}

}  // namespace quadrat
