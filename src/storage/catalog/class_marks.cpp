#include "storage/catalog/class_marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "storage/catalog/mark_rows.h"

namespace quadrat::catalog {
namespace {

// `index` says how SQLite is to find them.
std::vector<ClassMark> select_marks(Database& database, std::string_view index,
                                    std::string_view condition, const std::vector<Value>& values,
                                    Paths paths = Paths::present) {
  Rows rows =
      database.query(fmt::format("SELECT id, class, hash, path, {}, {} FROM marks {} "
                                 "WHERE class NOT NULL AND NOT is_deleted AND {} ORDER BY id",
                                 paths == Paths::present ? present_path() : "path", kPlaceColumns,
                                 index, condition),
                     values);
  std::vector<ClassMark> marks;
  while (rows.next()) {
    marks.push_back(
        {rows.integer(0), rows.integer(1), rows.text(2), address_in(rows, 4), rows.text(3)});
  }
  return marks;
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
  return select_marks(database, "NOT INDEXED", "TRUE", {}, paths);
}

std::vector<ClassMark> class_marks_at(Database& database, const std::string& hash,
                                      const Address& item) {
  std::vector<Value> values{own_hash(hash), item.path, item.page.value_or(1), item.time};
  for (const auto side : {&Region::x, &Region::y, &Region::width, &Region::height}) {
    values.push_back(item.region ? Value(*item.region.*side) : std::nullopt);
  }
  const std::string place =
      " AND coalesce(page, 1) = ?3 AND time IS ?4 AND x IS ?5 AND y IS ?6 AND width IS ?7 "
      "AND height IS ?8";
  std::vector<ClassMark> marks =
      select_marks(database, "INDEXED BY marks_by_hash", "hash = ?1" + place, values);
  std::ranges::move(select_marks(database, "INDEXED BY marks_by_path",
                                 "hash != ?1 AND path = ?2" + place, values),
                    std::back_inserter(marks));
  std::ranges::sort(marks, {}, &ClassMark::id);
  return marks;
}

std::vector<ClassMark> former_marks_within(Database& database, const std::string& hash,
                                           const Address& item) {
  constexpr int kAll = std::numeric_limits<int>::max();
  const auto [x, y, width, height] = item.region.value_or(Region{0, 0, kAll, kAll});
  return select_marks(
      database, "INDEXED BY marks_by_path",
      "path = ?1 AND time IS ?2 AND x >= ?3 AND x < ?3 + ?5 AND y >= ?4 AND y < ?4 + ?6 AND "
      "x + width <= ?3 + ?5 AND y + height <= ?4 + ?6 AND coalesce(page, 1) = ?7 AND hash != ?8",
      {item.path, item.time, x, y, width, height, item.page.value_or(1), own_hash(hash)});
}

std::vector<ClassMark> marks_without_tiles(Database& database, const std::string& extractor,
                                           const ExtractSettings& settings) {
  return select_marks(database, "NOT INDEXED",
                      "NOT EXISTS (SELECT 1 FROM mark_tiles WHERE mark = marks.id AND "
                      "extractor = ? AND mark_tiles.band_settings IN ('', ?) AND "
                      "mark_tiles.width > 0)",
                      {extractor, band_settings_of(settings)});
}

MarkId add_class_mark(Database& database, const ClassMark& mark, std::span<const MarkTiles> tiles) {
  const MarkId id =
      insert_mark(database, "class", mark.class_id, {own_hash(mark.hash), mark.address});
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

void delete_marks_of(Database& database, ClassId id) {
  database.execute("DELETE FROM marks WHERE search IS NULL AND class = ? AND is_deleted", {id});
  database.execute("UPDATE marks SET is_deleted = TRUE WHERE search IS NULL AND class = ?", {id});
  database.execute("UPDATE classes SET marks = 0 WHERE id = ?", {id});
}

std::size_t count_deleted_marks(Database& database, ClassId id) {
  return database.integer(
      "SELECT count(*) FROM marks WHERE search IS NULL AND class = ? AND is_deleted = 1", {id});
}

void undelete_marks_of(Database& database, ClassId id) {
  database.execute(
      "DELETE FROM marks WHERE search IS NULL AND class = ? AND is_deleted AND EXISTS ("
      "SELECT 1 FROM marks AS later INDEXED BY marks_by_path WHERE later.path = marks.path AND "
      "later.time IS marks.time AND later.x IS marks.x AND later.y IS marks.y AND "
      "later.width IS marks.width AND later.height IS marks.height AND "
      "coalesce(later.page, 1) = coalesce(marks.page, 1) AND "
      "later.class NOT NULL AND NOT later.is_deleted)",
      {id});
  database.execute("UPDATE classes SET marks = marks + ? WHERE id = ?",
                   {count_deleted_marks(database, id), id});
  database.execute("UPDATE marks SET is_deleted = FALSE WHERE search IS NULL AND class = ?", {id});
}

}  // namespace quadrat::catalog
