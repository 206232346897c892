#pragma once

// The saved segments of a collection. The catalogue lists them, each covering the file ids from
// the one before it to its `last_file`; later files are searched straight from the catalogue until
// there are enough for a segment.

#include <string>
#include <vector>

#include "quadrat/collection/collection.h"
#include "storage/catalog/segments.h"
#include "storage/index/segment.h"

namespace quadrat {

using catalog::SegmentEntry;

std::vector<SegmentEntry> list_segments(catalog::Database& database, const RowFormat& format);

std::filesystem::path segment_stem(const Collection& collection, const SegmentEntry& entry);

// Whether the segment's files are the ones that were written, as far as their sizes, times and
// inodes tell. Reading them whole would cost more than a search.
bool is_untouched(const Collection& collection, const SegmentEntry& entry);

// Ids of the segment's files that have been removed since it was built, ascending.
std::vector<catalog::FileId> removed_from(catalog::Database& database, const SegmentEntry& entry,
                                          const Segment& segment);

// Whether so many rows follow the last segment that scanning them would be felt.
bool is_segment_due(catalog::Database& database, const RowFormat& format, catalog::FileId after);

enum class Upkeep {
  routine,  // cover new files; replace segments that are damaged or largely removed
  purge,    // also replace any that still holds a removed file
  verify,   // as purge, but read every segment whole instead of trusting its stamp
};

// Returns the number of segments that were found damaged or missing, and have been rebuilt.
int update_segments(Collection& collection, Level level, Upkeep upkeep, const Monitor& monitor);

}  // namespace quadrat
