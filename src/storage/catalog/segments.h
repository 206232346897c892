#pragma once

// The catalogue's list of the saved parts of the search index, and of the files removed since.

#include <span>
#include <string>
#include <vector>

#include "storage/catalog/files.h"

namespace quadrat::catalog {

// Covers the file ids from the segment before it to `last_file`.
struct SegmentEntry {
  std::string name;
  FileId last_file = 0;
  std::int64_t last_removal = 0;  // files removed up to this one are not in it
  std::string hash;
  std::string stamp;

  bool operator==(const SegmentEntry&) const = default;
};

// `level` is "frames" or "tiles", and `format` names the order of a row's values.
std::vector<SegmentEntry> read_segments(Database& database, const std::string& level,
                                        const std::string& format);
std::size_t count_segments(Database& database, const std::string& level);  // of any format
bool has_segment(Database& database, const std::string& name);
void replace_segments(Database& database, const std::string& level, const std::string& format,
                      std::span<const SegmentEntry> entries);

// The files up to the segment's last that were removed after it was built.
std::vector<FileId> removed_since(Database& database, const SegmentEntry& entry);

// A removal is needless once no segment can hold its file.
bool has_needless_removals(Database& database);
void drop_needless_removals(Database& database);

// The id and the number of rows at a level of each file in a range, in order of id.
std::vector<std::pair<FileId, std::size_t>> row_counts(Database& database, const std::string& level,
                                                       FileId after, FileId last);

}  // namespace quadrat::catalog
