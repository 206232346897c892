#pragma once

// Reading the tiles that a mark covers.

#include <filesystem>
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

// Where regions that were marked in format 1 lie in the upright picture.
struct TurnRegions {
  static constexpr std::string_view kName = "turn_regions";
  std::filesystem::path path;
  ExtractSettings settings;
  std::vector<Region> regions;

  using Reply = std::vector<Region>;  // empty if the picture is shown as it was then
};

QUADRAT_DECLARE_JSON(DescribeMark::Reply);
QUADRAT_DECLARE_JSON(DescribeMark);
QUADRAT_DECLARE_JSON(TurnRegions);

}  // namespace quadrat::requests
