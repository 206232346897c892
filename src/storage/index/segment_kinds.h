#pragma once

// The search index has three lists of segments: of the vectors of frames, of those of tiles, and of
// the landmarks of frames. All are kept up to date in the same way.

#include <filesystem>
#include <functional>

#include "storage/index/segment_files.h"

namespace quadrat {

struct SegmentKind {
  struct Contents {
    std::vector<catalog::FileId> files;  // ascending
    std::size_t rows = 0;
  };

  std::string name;
  std::string key;  // differs between any two settings whose segments must not be mixed
  Level level;      // what its rows are
  // Bounds the memory that building takes, however large the collection. 0 if the settings ask for
  // no such segments.
  std::size_t most_rows = 0;

  // As write_segment.
  std::function<std::size_t(const std::filesystem::path& stem, catalog::Database& database,
                            std::span<const catalog::File> files, const SegmentOptions& options,
                            const Monitor& monitor)>
      write;
  // Throws Error if the segment cannot be opened.
  Contents (*read)(const std::filesystem::path& stem) = nullptr;
};

using KindFor = SegmentKind (*)(catalog::Database& database);

SegmentKind frame_segments(catalog::Database& database);
SegmentKind tile_segments(catalog::Database& database);
SegmentKind landmark_segments(catalog::Database& database);

inline constexpr KindFor kSegmentKinds[] = {frame_segments, tile_segments, landmark_segments};

// What a file must have to be among the landmark segments' frames.
catalog::Analysis landmark_analysis(const ExtractSettings& settings);

}  // namespace quadrat
