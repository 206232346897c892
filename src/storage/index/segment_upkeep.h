#pragma once

// The saved segments of a collection. The catalogue lists them, each covering the file ids from
// the one before it to its `last_file`; later files are searched straight from the catalogue until
// there are enough for a segment.

#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "storage/catalog/segments.h"
#include "storage/index/segment_kinds.h"

namespace quadrat {

using catalog::SegmentEntry;

// All that the index of one kind depends on.
struct SegmentsState {
  ExtractSettings settings;
  // As far as their files are the ones that were written, by their sizes, times and inodes. Reading
  // them whole would cost more than a search.
  std::vector<SegmentEntry> segments;
  bool all_sound = true;
  catalog::FileId last_file = 0;
  std::int64_t last_removal = 0;

  catalog::FileId covered() const { return segments.empty() ? 0 : segments.back().last_file; }

  // Whether a segment is not sound, or so many rows follow the last that reading them would be
  // felt.
  bool is_behind(catalog::Database& database, Level level) const;

  bool operator==(const SegmentsState&) const = default;
};

SegmentsState read_state(Collection& collection, catalog::Database& database, KindFor kind_for);

std::filesystem::path segment_stem(const Collection& collection, const SegmentEntry& entry);

// Ids of the segment's files that have been removed since it was built, ascending.
std::vector<catalog::FileId> removed_from(catalog::Database& database, const SegmentEntry& entry,
                                          const Segment& segment);

enum class Upkeep {
  routine,  // cover new files; replace segments that are damaged or largely removed
  purge,    // also replace any that still holds a removed file
  verify,   // as purge, but read every segment whole instead of trusting its stamp
};

// Returns the names of the kinds of which a segment was damaged or missing, and has been rebuilt.
std::vector<std::string> update_all_segments(Collection& collection, Upkeep upkeep,
                                             const Monitor& monitor);

// Routine upkeep for a search, which can do without.
void update_segments_or_warn(Collection& collection, KindFor kind_for, const Monitor& monitor);

}  // namespace quadrat
