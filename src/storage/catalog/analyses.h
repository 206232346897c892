#pragma once

// An analysis is what one analyser says of one content. Each is made, replaced and dropped alone.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "records/moments.h"

namespace quadrat::catalog {

class Database;
using ContentId = std::int64_t;

struct Analysis {
  enum class State {
    started,  // its output is still coming, or its run was killed
    done,
    stale,  // it is searched, but was made by a decoder that has since been mended
    failed,
  };

  // Whether it has output that may be compared with what these settings give.
  bool serves(const std::string& wanted_extractor, const std::string& wanted_bands) const {
    return (state == State::done || state == State::stale) && extractor == wanted_extractor &&
           (bands.empty() || bands == wanted_bands);
  }

  std::string name;       // of its analyser
  std::string extractor;  // the id, which covers every setting but the bands and range
  std::string bands;      // those; empty for a content that they do not affect
  State state = State::done;
  std::string cause;    // of a failure
  std::string attempt;  // equal for two tries that must end alike; empty if another may succeed
};

std::vector<Analysis> read_analyses(Database& database, ContentId content);

// Erases the content's analysis of this name with its output. The new output follows, in this
// transaction or, if the state is `started`, in later ones until set_state.
void replace_analysis(Database& database, ContentId content, const Analysis& analysis);
void set_state(Database& database, ContentId content, const Analysis& analysis);

// Erases every analysis, of any content, whose name is not among these. True if there was one.
bool keep_only_analyses(Database& database, std::span<const std::string> names);

void write_vectors(Database& database, ContentId content, int frame, const Vectors& vectors);
void write_tile_run(Database& database, ContentId content, const TileRun& run);
void write_moments(Database& database, ContentId content, int frame, const std::string& extractor,
                   const PackedMoments& moments);

// A key frame's; none if it was described without them.
std::optional<PackedMoments> read_moments(Database& database, ContentId content, int frame);

// In order of frame, extractor and first cell. Where a picture was read in columns, the cells of
// its runs interleave.
void for_each_tile_run(Database& database, ContentId content,
                       const std::function<void(TileRun)>& visit);

// The same runs without their vectors, and the vectors of one of them.
std::vector<TileRun> read_tile_cells(Database& database, ContentId content);
std::vector<float> read_tile_vectors(Database& database, ContentId content, const TileRun& run);

// The stored ones among ascending `cells`. Only the runs that hold them are read.
TileRun read_tiles(Database& database, ContentId content, int frame, const std::string& extractor,
                   std::span<const std::uint32_t> cells);

// Of the findable files: how many have an analysis that serves, one that has failed, and any at
// all.
struct AnalysisCounts {
  std::size_t done = 0;
  std::size_t failed = 0;
  std::size_t any = 0;
};
AnalysisCounts count_analyses(Database& database, const Analysis& wanted);

}  // namespace quadrat::catalog
