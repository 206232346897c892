#pragma once

// A search for the very thing that an example shows. It has no distances: the index of landmarks
// names suspects, and each of those either shows the thing or does not.

#include <map>

#include "methods/landmarks/sighting.h"
#include "operations/query/collection_corpus.h"

namespace quadrat {

struct SightedFile {
  FileFacts facts;
  Presence presence = Presence::here;
  std::map<int, landmarks::Sighting> by_frame;
};

// Throws UsageError if the query asks for the same thing, and for something that cannot go with it.
void check_same(const Query& query);

// Throws what a search would of the query's examples and filters. It needs no stored landmarks, so
// a mistake need not wait for their analysis.
void rehearse_same(Collection& collection, const Query& query, const Monitor& monitor);

// Comes before the corpus is opened. Throws Error unless the collection keeps landmarks.
void prepare_landmarks(Collection& collection, const Monitor& monitor);

// The query's k files with the best sightings, among those that pass its filters. The examples must
// have been filled in.
std::vector<SightedFile> sight(Collection& collection, CollectionCorpus& corpus, LeftOut& left_out,
                               const Monitor& monitor);

// Neighbouring key frames of one shot become one hit.
Answer answer_of(std::span<const SightedFile> files, const Query& query, const LeftOut& left_out,
                 const Monitor& monitor);

Answer search_for_same(Collection& collection, const Query& query, const Monitor& monitor);

}  // namespace quadrat
