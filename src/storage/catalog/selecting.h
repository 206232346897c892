#pragma once

// Picks out files for searches and lists.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/collection/filter.h"
#include "quadrat/records/record.h"
#include "storage/catalog/files.h"

namespace quadrat::catalog {

// Ascending. The filter's folders must be absolute.
std::vector<FileId> select_files(Database& database, const Filter& filter);

// In metres a pixel. A file without a georeference is never outside.
std::vector<FileId> files_with_ground_size_outside(Database& database, double finest,
                                                   double coarsest);

struct FileKey {
  FileId id = 0;
  ContentId content = 0;
  std::int64_t date = 0;
};

// All but the companions, in order of path.
std::vector<FileKey> searchable_files(Database& database);

void for_each_searchable_path(Database& database, const std::string& under,
                              const std::function<void(const std::string& path)>& visit);
bool has_files_under(Database& database, const std::string& path);

// None if there are no files.
std::optional<std::pair<std::string, std::string>> first_and_last_path(Database& database);

// None for a video or several pages. Far quicker than reading the file and its content.
std::optional<std::string> path_of_picture(Database& database, FileId file);

// What a hit or a list says of a file, in one query.
struct Particulars {
  std::string path;
  std::int64_t bytes = 0;
  std::int64_t date = 0;
  ContentId content = 0;
  std::string hash;
  MediaInfo info;
};
Particulars read_particulars(Database& database, FileId file);

// For Filter::newer_than.
ContentId last_content(Database& database);

}  // namespace quadrat::catalog
