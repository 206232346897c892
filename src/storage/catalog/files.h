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

  bool operator==(const Stamp&) const = default;
};

struct File {
  FileId id = 0;  // never reused, and new after every write_file
  std::string path;
  Stamp stamp;
  std::int64_t date = 0;  // of capture, else of the file; see base/dates.h
  ContentId content = 0;
  std::optional<std::string>
      companion_of;  // a RAW's JPEG, a Live Photo's still: it is found instead
  Recipe recipe;     // of its content; ignored by write_file
};

std::optional<File> find_file(Database& database, const std::string& path);
std::optional<File> find_file(Database& database, FileId id);

// Each in order of path.
std::vector<File> files_under(Database& database, const std::string& path);
std::vector<File> files_with_stem(Database& database, const std::string& stem);  // "/a/b" for b.jpg
std::vector<File> files_with_content(Database& database, ContentId content);
std::vector<File> files_between(Database& database, FileId after, FileId last);

// Replaces the file of the same path.
void write_file(Database& database, const File& file);
void remove_file(Database& database, const std::string& path);

// An SQL condition that `column` is under the path in parameter number `parameter`.
std::string under_condition(std::string_view column, int parameter);

// The paths that were given to `index`, and the mount points found below them.
std::vector<std::string> read_roots(Database& database);
void add_root(Database& database, const std::string& path);
void remove_root(Database& database, const std::string& path);

struct SkippedFile {
  std::string path;
  std::string reason;   // empty for a file that was not expected to be a picture, and is none
  std::string attempt;  // names the file's state and the settings; empty if it is worth another try
};

std::vector<SkippedFile> skipped_under(Database& database, const std::string& path);
void write_skipped(Database& database, const SkippedFile& file);
void remove_skipped(Database& database, const std::string& path);

}  // namespace quadrat::catalog
