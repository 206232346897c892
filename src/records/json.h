#pragma once

// JSON forms of the records.

#include "base/json.h"
#include "quadrat/records/record.h"

namespace quadrat {

Json pack_vectors(const Vectors& vectors);
Vectors unpack_vectors(const Json& json);

QUADRAT_DECLARE_JSON(Position);  // [longitude, latitude]
QUADRAT_DECLARE_JSON(Bounds);    // [west, south, east, north]
QUADRAT_DECLARE_JSON(Kind);
QUADRAT_DECLARE_JSON(Footprint);
QUADRAT_DECLARE_JSON(Block);
QUADRAT_DECLARE_JSON(Extractor);
QUADRAT_DECLARE_JSON(Shot);
QUADRAT_DECLARE_JSON(Page);
QUADRAT_DECLARE_JSON(MediaInfo);
QUADRAT_DECLARE_JSON(Frame);
QUADRAT_DECLARE_JSON(TileRun);
QUADRAT_DECLARE_JSON(ExtractSettings);

}  // namespace quadrat
