#include "storage/catalog/segments.h"

#include <fmt/format.h>

namespace quadrat::catalog {
namespace {

constexpr std::string_view kNeedlessRemovals =
    "FROM removals WHERE NOT EXISTS (SELECT 1 FROM segments "
    "WHERE last_removal < removals.id AND last_file >= removals.file)";

}  // namespace

std::vector<SegmentEntry> read_segments(Database& database, const std::string& level,
                                        const std::string& format) {
  Rows rows = database.query(
      "SELECT name, last_file, last_removal, hash, stamp FROM segments "
      "WHERE level = ? AND layout = ? ORDER BY last_file",
      {level, format});
  std::vector<SegmentEntry> entries;
  while (rows.next()) {
    entries.push_back({rows.text(0), rows.integer(1), rows.integer(2), rows.text(3), rows.text(4)});
  }
  return entries;
}

std::size_t count_segments(Database& database, const std::string& level) {
  return database.integer("SELECT count(*) FROM segments WHERE level = ?", {level});
}

bool has_segment(Database& database, const std::string& name) {
  return database.integer("SELECT 1 FROM segments WHERE name = ?", {name}) != 0;
}

void replace_segments(Database& database, const std::string& level, const std::string& format,
                      std::span<const SegmentEntry> entries) {
  database.execute("DELETE FROM segments WHERE level = ?", {level});
  for (const SegmentEntry& entry : entries) {
    database.execute(
        "INSERT INTO segments VALUES (?, ?, ?, ?, ?, ?, ?)",
        {entry.name, level, format, entry.last_file, entry.last_removal, entry.hash, entry.stamp});
  }
}

std::vector<FileId> removed_since(Database& database, const SegmentEntry& entry) {
  Rows rows = database.query("SELECT file FROM removals WHERE id > ? AND file <= ?",
                             {entry.last_removal, entry.last_file});
  std::vector<FileId> removed;
  while (rows.next()) removed.push_back(rows.integer(0));
  return removed;
}

bool has_needless_removals(Database& database) {
  return database.integer(fmt::format("SELECT 1 {}", kNeedlessRemovals)) != 0;
}

void drop_needless_removals(Database& database) {
  database.execute(fmt::format("DELETE {}", kNeedlessRemovals));
}

std::vector<std::pair<FileId, std::size_t>> row_counts(Database& database, const std::string& level,
                                                       FileId after, FileId last) {
  Rows rows = database.query(
      "SELECT files.id, iif(? = 'tiles', tiles, frames) FROM files JOIN contents "
      "ON contents.id = content WHERE files.id > ? AND files.id <= ? ORDER BY files.id",
      {level, after, last});
  std::vector<std::pair<FileId, std::size_t>> counts;
  while (rows.next()) counts.emplace_back(rows.integer(0), rows.integer(1));
  return counts;
}

}  // namespace quadrat::catalog
