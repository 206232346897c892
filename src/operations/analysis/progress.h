#pragma once

// How far the analyses have got, and which files should get them first.

#include <span>
#include <unordered_set>
#include <vector>

#include "protocol/requests/analysers.h"
#include "quadrat/collection/collection.h"
#include "quadrat/collection/progress.h"
#include "storage/catalog/analyses.h"

namespace quadrat {

// The analysis that an analyser gives a measurement, or any other content, under these settings.
catalog::Analysis analysis_by(const Analyser& analyser, const ExtractSettings& settings,
                              bool is_measurement = true);

// Costs the same in any collection.
Progress read_progress(catalog::Database& database);

// Tells an indexer, in this process or another, that the user is looking at these contents. It is
// only a hint, so nothing is synced and no failure is reported.
void draw_attention_to(const Collection& collection, std::span<const catalog::ContentId> contents);

// What was last looked at, if anything has been since the last call.
std::unordered_set<catalog::ContentId> take_attention(const Collection& collection);

}  // namespace quadrat
