#pragma once

// A content is what some bytes show. Files with the same bytes share one.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

using ContentId = std::int64_t;

// How a content was, or should be, described.
struct Recipe {
  std::string extractors;                    // their ids, one a line
  std::optional<std::string> band_settings;  // none for a content that they do not affect
  bool lacks_moments = false;  // a video indexed by 0.1.0: it is searched, but is to be read again

  // Whether a content made by this recipe need not be read again for `wanted`.
  bool satisfies(const Recipe& wanted) const {
    return !lacks_moments && extractors == wanted.extractors &&
           (!band_settings || band_settings == wanted.band_settings);
  }
  bool operator==(const Recipe&) const = default;
};

// SQL: whether a row of `contents` is as Recipe::lacks_moments says.
std::string lacks_moments_condition();

struct Content {
  ContentId id = 0;
  std::string hash;
  Recipe recipe;
  MediaInfo info;
};

std::optional<Content> find_content(Database& database, const std::string& hash);
Content read_content(Database& database, ContentId id);

// Replaces an earlier record of the same hash, keeping its id.
Content write_content(Database& database, const std::string& hash, Recipe recipe,
                      const Record& record);

// Deletes every content that no file has.
void prune_contents(Database& database);

// Times only: the frames have neither thumbnail nor vectors.
std::vector<Frame> read_frame_times(Database& database, ContentId content);

// Times and vectors, without the moments.
std::vector<Frame> read_frames(Database& database, ContentId content);

// A key frame's, packed as in base/moments.h; none if it was described without them.
std::optional<std::vector<float>> read_moments(Database& database, ContentId content, int frame);

// Empty if there is no such frame.
Bytes read_thumbnail(Database& database, ContentId content, int frame);

// In order of frame, extractor and cell.
void for_each_tile_run(Database& database, ContentId content,
                       const std::function<void(TileRun)>& visit);

}  // namespace quadrat::catalog
