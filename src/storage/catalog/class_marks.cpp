#include "storage/catalog/class_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <limits>
#include <ranges>
#include <set>

#include "storage/catalog/mark_rows.h"

namespace quadrat::catalog {
namespace {

// `index` says how SQLite is to find them.
std::vector<ClassMark> select_marks(Database& database, std::string_view index,
                                    std::string_view condition, const std::vector<Value>& values,
                                    Paths paths = Paths::present) {
  Rows rows = database.query(
      fmt::format("SELECT id, class, hash, path, made, is_as_stored, {}, {} FROM marks {} "
                  "WHERE class NOT NULL AND {} ORDER BY made, id",
                  paths == Paths::present ? present_path() : "path", kPlaceColumns, index,
                  condition),
      values);
  std::vector<ClassMark> marks;
  while (rows.next()) {
    marks.push_back({rows.integer(0), rows.integer(1), rows.text(2), address_in(rows, 6),
                     rows.text(3), rows.integer(4), rows.integer(5) != 0});
  }
  return marks;
}

// A file's own mark holds its region; else the latest that comes from a copy does.
void keep_copies_apart(std::vector<ClassMark>& marks) {
  const auto is_own = [](const ClassMark& mark) {
    return mark.address.path.native() == mark.marked_path.native();
  };
  if (std::ranges::all_of(marks, is_own)) return;
  std::set<std::pair<std::string, Address>> held;
  for (const ClassMark& mark : marks) {
    if (is_own(mark)) held.emplace(mark.hash, mark.address);
  }
  for (ClassMark& mark : std::views::reverse(marks)) {
    if (!held.emplace(mark.hash, mark.address).second) mark.address.path = mark.marked_path;
  }
}

}  // namespace

std::vector<MarkTiles> as_one_tile(const Vectors& vectors, const std::string& band_settings,
                                   Size picture) {
  std::vector<MarkTiles> tiles;
  for (const auto& [extractor, vector] : vectors) {
    tiles.push_back({extractor, band_settings, picture, {}, vector});
  }
  return tiles;
}

std::vector<ClassMark> read_class_marks(Database& database, Paths paths) {
  std::vector<ClassMark> marks = select_marks(database, "NOT INDEXED", "deletion = 0", {}, paths);
  keep_copies_apart(marks);
  return marks;
}

std::vector<ClassMark> class_marks_at(Database& database, const std::string& hash,
                                      const Address& item) {
  std::vector<Value> values{own_hash(hash), item.path, item.page.value_or(1), item.time};
  for (const auto side : {&Region::x, &Region::y, &Region::width, &Region::height}) {
    values.push_back(item.region ? Value(*item.region.*side) : std::nullopt);
  }
  const std::string place =
      " AND coalesce(page, 1) = ?3 AND time IS ?4 AND x IS ?5 AND y IS ?6 AND width IS ?7 "
      "AND height IS ?8 AND deletion = 0";
  std::vector<ClassMark> marks =
      select_marks(database, "INDEXED BY marks_by_hash", "hash = ?1" + place, values);
  std::ranges::move(select_marks(database, "INDEXED BY marks_by_path",
                                 "hash != ?1 AND path = ?2" + place, values),
                    std::back_inserter(marks));
  std::ranges::sort(marks, {}, &ClassMark::precedence);
  return marks;
}

std::vector<ClassMark> former_marks_within(Database& database, const std::string& hash,
                                           const Address& item) {
  constexpr int kAll = std::numeric_limits<int>::max();
  const auto [x, y, width, height] = item.region.value_or(Region{0, 0, kAll, kAll});
  return select_marks(
      database, "INDEXED BY marks_by_path",
      "path = ?1 AND time IS ?2 AND x >= ?3 AND x < ?3 + ?5 AND y >= ?4 AND y < ?4 + ?6 AND "
      "x + width <= ?3 + ?5 AND y + height <= ?4 + ?6 AND coalesce(page, 1) = ?7 AND hash != ?8 "
      "AND "
      "deletion = 0",
      {item.path, item.time, x, y, width, height, item.page.value_or(1), own_hash(hash)});
}

std::vector<ClassMark> marks_without_tiles(Database& database, const std::string& extractor,
                                           const ExtractSettings& settings) {
  return select_marks(database, "NOT INDEXED",
                      "deletion = 0 AND "
                      "NOT EXISTS (SELECT 1 FROM mark_tiles WHERE mark = marks.id AND "
                      "extractor = ? AND mark_tiles.band_settings IN ('', ?) AND "
                      "mark_tiles.width > 0)",
                      {extractor, band_settings(settings)});
}

std::int64_t next_mark_time(Database& database) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::max<std::int64_t>(std::chrono::duration_cast<std::chrono::microseconds>(now).count(),
                                database.integer("SELECT max(made) + 1 FROM marks"));
}

MarkId add_class_mark(Database& database, const ClassMark& mark, std::span<const MarkTiles> tiles) {
  const MarkId id = insert_mark(
      database, "class", mark.class_id,
      {.hash = own_hash(mark.hash), .address = mark.address, .is_as_stored = mark.is_as_stored},
      mark.made);
  write_mark_tiles(database, id, tiles);
  return id;
}

void remove_class_mark(Database& database, MarkId id) {
  database.execute("DELETE FROM marks WHERE id = ?", {id});
}

MarkId last_mark(Database& database) { return database.integer("SELECT max(id) FROM marks"); }

std::vector<MarkTiles> read_mark_tiles(Database& database, MarkId id) {
  Rows rows = database.query(
      "SELECT extractor, band_settings, width, height, cells, vectors FROM mark_tiles "
      "WHERE mark = ? ORDER BY extractor, band_settings",
      {id});
  std::vector<MarkTiles> tiles;
  while (rows.next()) {
    if (!rows.is_sound(4) || !rows.is_sound(5)) continue;
    const Size picture{static_cast<int>(rows.integer(2)), static_cast<int>(rows.integer(3))};
    tiles.push_back(
        {rows.text(0), rows.text(1), picture, rows.array<std::uint32_t>(4), rows.array<float>(5)});
  }
  return tiles;
}

void write_mark_tiles(Database& database, MarkId id, std::span<const MarkTiles> tiles) {
  for (const MarkTiles& each : tiles) {
    database.execute("REPLACE INTO mark_tiles SELECT id, ?, ?, ?, ?, ?, ? FROM marks WHERE id = ?",
                     {each.extractor, each.band_settings, each.picture.width, each.picture.height,
                      Blob(each.cells), Blob(each.vectors), id});
  }
}

void delete_class(Database& database, ClassId id) {
  const Deletion deletion = database.integer("SELECT max(last_deletion) + 1 FROM classes");
  database.execute(
      "UPDATE marks SET deletion = ? WHERE search IS NULL AND class = ? AND deletion = 0",
      {deletion, id});
  database.execute(
      "UPDATE classes SET is_deleted = TRUE, last_deletion = ?, marks = 0 WHERE id = ?",
      {deletion, id});
}

std::size_t count_deleted_marks(Database& database, ClassId id) {
  return database.integer(
      "SELECT count(*) FROM marks WHERE search IS NULL AND class = ? AND deletion > 0", {id});
}

Deletion last_deletion(Database& database, ClassId id) {
  return database.integer(
      "SELECT iif(is_deleted, last_deletion, (SELECT max(deletion) FROM marks "
      "WHERE search IS NULL AND class = ?1)) FROM classes WHERE id = ?1",
      {id});
}

std::vector<ClassMark> read_deleted_marks(Database& database, ClassId id, Deletion deletion) {
  return select_marks(database, "INDEXED BY marks_by_owner",
                      "search IS NULL AND class = ? AND deletion = ?", {id, deletion});
}

void erase_superseded_marks(Database& database) {
  database.execute(
      "DELETE FROM marks WHERE deletion > 0 AND made > 0 AND EXISTS ("
      "SELECT 1 FROM marks AS live INDEXED BY marks_by_age WHERE live.made = marks.made AND "
      "live.class = marks.class AND live.hash = marks.hash AND live.deletion = 0)");
}

void undelete_class(Database& database, ClassId id, Deletion deletion) {
  database.execute(
      "UPDATE marks SET deletion = 0 WHERE search IS NULL AND class = ? AND deletion = ?",
      {id, deletion});
  database.execute("UPDATE classes SET is_deleted = FALSE, marks = marks + changes() WHERE id = ?",
                   {id});
}

}  // namespace quadrat::catalog
