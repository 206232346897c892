#pragma once

// The files and folders that a collection knows. Paths are absolute; "under" includes the path
// itself.

#include <optional>
#include <string>
#include <vector>

#include "storage/catalog/contents.h"

namespace quadrat::catalog {

using FileId = std::int64_t;

// While it stays the same, a file is not read again.
struct Stamp {
  static constexpr std::int64_t kPerSecond = 1'000'000'000;

  std::int64_t size = 0;
  std::int64_t modified = 0;  // nanoseconds from 1970
  // From the inode and the time of its last change, which no program can set back. It tells apart
  // two files that have swapped names, and notices an edit that kept the time. 0 if unknown.
  std::int64_t change = 0;

  bool has_size_and_time_of(const Stamp& other) const {
    return size == other.size && modified == other.modified;
  }
  bool still_holds(const Stamp& now) const {
    return has_size_and_time_of(now) && (change == 0 || change == now.change);
  }
  bool operator==(const Stamp&) const = default;
};

struct File {
  FileId id = 0;  // never reused, and new after every write_file
  std::string path;
  Stamp stamp;
  std::int64_t date = 0;  // of capture, else of the file; see base/dates.h
  ContentId content = 0;
  // A RAW's JPEG, or a Live Photo's still, which is found instead.
  std::optional<std::string> companion_of;
};

std::optional<File> find_file(Database& database, const std::string& path);
std::optional<File> find_file(Database& database, FileId id);

// Each in order of path.
std::vector<File> files_under(Database& database, const std::string& path);
std::vector<File> files_with_stem(Database& database, const std::string& stem);  // "/a/b" for b.jpg
std::vector<File> files_with_content(Database& database, ContentId content);
std::vector<File> files_between(Database& database, FileId after, FileId last);

// The files under a path whose content lacks this analysis, has it stale or unfinished, or has
// failed at it in another attempt than this.
std::vector<File> files_wanting(Database& database, const std::string& path,
                                const Analysis& wanted);

// Replaces the file of the same path.
void write_file(Database& database, const File& file);
void remove_file(Database& database, const std::string& path);

// Keeps the id, so the size and time must be as they were.
void restamp_file(Database& database, FileId id, const Stamp& stamp);

// Gives new ids to a content's files, so that the search index sees that their vectors have
// changed.
void renew_files(Database& database, ContentId content);

// Removes a file but keeps its content from being pruned, until expire_set_aside is given a later
// time. Times are Unix times. That returns whether any has expired.
void set_file_aside(Database& database, const File& file, std::int64_t now);
bool expire_set_aside(Database& database, std::int64_t before);

// The newest ids given out. One of them grows whenever a file comes, goes or changes.
FileId last_file(Database& database);
std::int64_t last_removal(Database& database);

struct FileCounts {
  std::size_t files = 0;
  std::size_t videos = 0;
  std::size_t frames = 0;  // of the files that are no companions
  std::size_t tiles = 0;   // likewise
};
FileCounts count_files(Database& database, FileId after = 0);

// An SQL condition that `column` is under the path in parameter number `parameter`.
std::string under_condition(std::string_view column, int parameter);

// The paths that were named to `index`, and the mount points found below them.
std::vector<std::string> read_roots(Database& database);
std::vector<std::string> read_named_roots(Database& database);
void add_root(Database& database, const std::string& path, bool is_named);
void remove_root(Database& database, const std::string& path);

// A root is unfinished from when `index` starts on it until every file below has had its look.
// Meanwhile files may be missing.
bool is_unfinished(Database& database);
std::vector<std::string> read_unfinished_roots(Database& database);
void set_unfinished(Database& database, const std::string& root, bool unfinished);

struct SkippedFile {
  std::string path;
  std::string reason;   // empty for a file that was not expected to be a picture, and is none
  std::string attempt;  // names the file's state and the settings; empty if it is worth another try
};

std::vector<SkippedFile> skipped_under(Database& database, const std::string& path);

// The skipped files that have a reason, and the indexed ones that have failed at an analysis.
std::vector<SkippedFile> files_with_faults(Database& database);

// The indexed files that could not be read again, as under bands that they lack.
std::size_t count_unreadable_files(Database& database);

void write_skipped(Database& database, const SkippedFile& file);
void remove_skipped(Database& database, const std::string& path);

}  // namespace quadrat::catalog
