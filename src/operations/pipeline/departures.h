#pragma once

// The files that a scan no longer found.

#include <span>

#include "operations/pipeline/setup.h"
#include "storage/sources/scan.h"

namespace quadrat {

// Removes those of the `known` files that are gone, but none on a drive that is offline or under a
// folder that could not be listed. One that is still there but is no longer taken, as after a new
// exclusion, keeps its analyses for thirty days, so that a slip costs no decoding. Returns whether
// any content was erased.
bool record_departures(catalog::Database& database, const Setup& setup, const Scan& scan,
                       std::span<const catalog::File> known, IndexReport& report,
                       const Monitor& monitor);

}  // namespace quadrat
