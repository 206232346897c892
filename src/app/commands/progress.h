#pragma once

// How a command's result says that the collection is not yet whole.

#include <span>
#include <string>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "quadrat/collection/collection.h"
#include "quadrat/collection/progress.h"

namespace quadrat::commands {

Json json_of(std::span<const AnalysisProgress> analyses);

// "model 166 of 999 files, 2 failed", of one element of that.
std::string progress_text(const Json& analysis);

// For an answer that depends on the whole collection: adds `unfinished` and the `analyses` that are
// not complete, warns if files may be missing, and has the contents `in_view` analysed next.
void add_progress(Json& result, Collection& collection, std::span<const std::int64_t> in_view,
                  const Monitor& monitor);

// "40 s", "12 min" or "1.5 h".
std::string rough_duration(double seconds);

}  // namespace quadrat::commands
