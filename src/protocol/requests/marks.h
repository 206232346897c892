#pragma once

// Reading the tiles that a mark covers.

#include <vector>

#include "records/json.h"

namespace quadrat::requests {

// Throws UsageError if the item's region is outside the picture or holds no data.
struct DescribeMark {
  static constexpr std::string_view kName = "describe_mark";
  Address item;
  ExtractSettings settings;

  struct Reply {
    MediaInfo info;
    Size picture;  // of the item's page
    // One for each extractor, with those of labelling::cells_to_keep() that have data. If there is
    // no such cell, a run has none, and its vector describes the region as one tile.
    std::vector<TileRun> runs;
  };
};

QUADRAT_DECLARE_JSON(DescribeMark::Reply);
QUADRAT_DECLARE_JSON(DescribeMark);

}  // namespace quadrat::requests
