#include "quadrat/search/duplicates.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "base/text.h"
#include "operations/analysis/sheets.h"
#include "operations/duplicates/duplicate_contents.h"
#include "storage/index/filtering.h"

namespace quadrat {
namespace {

struct Merit {
  const char* reason;
  std::int64_t (*of)(const Copy&);
};

// The first in which two copies differ decides between them.
constexpr Merit kMerits[] = {
    {"the others are links, missing or changed",
     [](const Copy& c) -> std::int64_t { return c.on_disk ? 1 : 0; }},
    {"most pixels", [](const Copy& c) { return static_cast<std::int64_t>(c.size.area()); }},
    {"has its capture date",
     [](const Copy& c) -> std::int64_t { return c.has_capture_date ? 1 : 0; }},
    {"largest file", [](const Copy& c) { return c.bytes; }},
    {"oldest file", [](const Copy& c) { return -c.modified; }},
    {"shortest path",
     [](const Copy& c) { return -static_cast<std::int64_t>(c.path.native().size()); }},
};

const Merit* deciding_merit(const Copy& a, const Copy& b) {
  const auto* found =
      std::ranges::find_if(kMerits, [&](const Merit& m) { return m.of(a) != m.of(b); });
  return found == std::end(kMerits) ? nullptr : found;
}

DuplicateGroup ranked(std::vector<Copy> copies) {
  std::ranges::sort(copies, [](const Copy& a, const Copy& b) {
    const Merit* merit = deciding_merit(a, b);
    return merit != nullptr ? merit->of(a) > merit->of(b) : a.path < b.path;
  });
  const Merit* merit = deciding_merit(copies[0], copies[1]);
  return {std::move(copies), merit != nullptr ? merit->reason : "first by name"};
}

bool is_on_disk(const catalog::File& file) {
  std::error_code error;
  return is_regular_file(std::filesystem::symlink_status(file.path, error)) &&
         std::cmp_equal(std::filesystem::file_size(file.path, error), file.stamp.size);
}

std::vector<Copy> copies_in(catalog::Database& database, std::span<const catalog::File> files) {
  std::vector<Copy> copies;
  for (const catalog::File& file : files) {
    const MediaInfo info = catalog::read_content(database, file.content).info;
    copies.push_back({.path = file.path,
                      .size = info.size,
                      .duration = info.duration,
                      .bytes = file.stamp.size,
                      .date = file.date,
                      .has_capture_date = info.taken.has_value(),
                      .on_disk = is_on_disk(file),
                      .modified = file.stamp.modified,
                      .content = file.content});
  }
  return copies;
}

// A RAW's JPEG or a Live Photo's still stands for both files.
std::vector<catalog::File> files_to_compare(Collection& collection, catalog::Database& database,
                                            const Filter& filter) {
  auto files = catalog::files_between(database, 0, std::numeric_limits<catalog::FileId>::max());
  const auto passing = files_passing(collection, database, filter);
  std::erase_if(files, [&](const catalog::File& file) {
    return file.companion_of || (passing && !std::ranges::binary_search(*passing, file.id));
  });
  return files;
}

// One more than a sheet holds, at most.
std::vector<SheetCell> sheet_cells(catalog::Database& database,
                                   std::span<const DuplicateGroup> groups) {
  std::vector<SheetCell> cells;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const Copy& copy : groups[group].copies) {
      if (cells.size() > kMostSheetCells) return cells;
      const auto caption =
          fmt::format("{}. {}\n{}, {} × {}", group + 1, as_printable(copy.path.filename().native()),
                      &copy == groups[group].copies.data() ? "best" : "copy", copy.size.width,
                      copy.size.height);
      cells.push_back({caption, catalog::read_thumbnail(database, copy.content, 0)});
    }
  }
  return cells;
}

}  // namespace

std::vector<DuplicateGroup> find_duplicates(Collection& collection, const Filter& filter,
                                            const Monitor& monitor) {
  collection.require_exists();
  const Session session = collection.read();
  catalog::Database& database = session.database();
  std::vector<catalog::File> files = files_to_compare(collection, database, filter);
  const auto leaders = group_contents(collection, database, files, monitor);

  std::map<catalog::ContentId, std::vector<catalog::File>> by_leader;
  for (catalog::File& file : files) by_leader[leaders.at(file.content)].push_back(std::move(file));
  std::vector<DuplicateGroup> groups;
  for (const auto& [leader, members] : by_leader) {
    monitor.check();
    if (members.size() > 1) groups.push_back(ranked(copies_in(database, members)));
  }
  std::ranges::sort(groups, {},
                    [](const DuplicateGroup& group) -> auto& { return group.copies[0].path; });
  return groups;
}

void write_sheet(Collection& collection, std::span<const DuplicateGroup> groups,
                 const std::filesystem::path& path, const Monitor& monitor) {
  std::vector<SheetCell> cells = sheet_cells(collection.read().database(), groups);
  if (cells.size() > kMostSheetCells) {
    monitor.warn(
        fmt::format("the sheet shows only the first {}", count_of(kMostSheetCells, "file")));
    cells.erase(cells.begin() + kMostSheetCells, cells.end());
  }
  draw_sheet(collection, std::move(cells), path, monitor);
}

}  // namespace quadrat
