#include "storage/index/segment_kinds.h"

#include <algorithm>

#include "protocol/requests/analysers.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/settings.h"
#include "storage/index/landmark_segment.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostFloats = std::size_t{1} << 26;
constexpr std::size_t kMostSurveys = std::size_t{1} << 14;  // about as many bytes

SegmentKind::Contents read_vectors(const fs::path& stem) {
  const Segment segment(stem);
  SegmentKind::Contents contents{.rows = segment.rows().size()};
  std::ranges::transform(segment.files(), std::back_inserter(contents.files),
                         &Segment::FileEntry::id);
  return contents;
}

SegmentKind::Contents read_landmarks(const fs::path& stem) {
  const LandmarkSegment segment(landmarks_path(stem));
  SegmentKind::Contents contents{.rows = segment.frames().size()};
  for (const auto& [file, frame] : segment.frames()) {
    if (frame == 0) contents.files.push_back(file);
  }
  std::ranges::sort(contents.files);
  return contents;
}

SegmentKind segments_of(const RowFormat& format) {
  return {name_of(format.level()),
          format.key(),
          format.level(),
          format.dim() > 0 ? kMostFloats / format.dim() : 0,
          [format](const fs::path& stem, catalog::Database& database, const auto&... rest) {
            return write_segment(stem, database, format, rest...);
          },
          read_vectors};
}

}  // namespace

SegmentKind frame_segments(catalog::Database& database) {
  return segments_of({catalog::read_settings(database).extract, Level::frames});
}

SegmentKind tile_segments(catalog::Database& database) {
  return segments_of({catalog::read_settings(database).extract, Level::tiles});
}

SegmentKind landmark_segments(catalog::Database& database) {
  const catalog::Analysis analysis = landmark_analysis(catalog::read_settings(database).extract);
  return {analysis.name,
          analysis.bands + "\n" + analysis.extractor,
          Level::frames,
          catalog::has_extra(database, kLandmarks) ? kMostSurveys : 0,
          [analysis](const fs::path& stem, catalog::Database& database,
                     std::span<const catalog::File> files, const SegmentOptions&,
                     const Monitor& monitor) {
            const LandmarkSegment segment(database, analysis, files, monitor);
            segment.save(landmarks_path(stem));
            return segment.frames().size();
          },
          read_landmarks};
}

catalog::Analysis landmark_analysis(const ExtractSettings& settings) {
  return {kLandmarks, landmarks::kSurveyVersion, band_settings(settings)};
}

}  // namespace quadrat
