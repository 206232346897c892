#include "storage/catalog/marks.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "records/json.h"
#include "storage/catalog/files.h"
#include "storage/catalog/mark_rows.h"

namespace quadrat::catalog {
namespace {

// The marks that one content has under one path, and what `forget` does with them.
struct Fate {
  std::string hash;
  std::string path;
  std::optional<std::string> heir;  // the copy that takes them over
};

std::vector<Fate> fates_of_marks(Database& database, const IsForgotten& is_forgotten) {
  std::vector<Fate> fates;
  Rows rows = database.query(
      fmt::format("SELECT hash, path, {}, min(id) FROM marks GROUP BY hash, path", present_path()));
  while (rows.next()) {
    if (!is_forgotten(rows.text(1)) && !is_forgotten(rows.text(2))) continue;
    Fate fate{rows.text(0), rows.text(1)};
    Rows copies = database.query(
        fmt::format("SELECT files.path FROM marks, {} AND marks.id = ? ORDER BY 1", kFilesOfMark),
        {rows.integer(3)});
    while (!fate.heir && copies.next()) {
      if (!is_forgotten(copies.text(0))) fate.heir = copies.text(0);
    }
    fates.push_back(std::move(fate));
  }
  return fates;
}

}  // namespace

std::string present_path() {
  return fmt::format(
      "coalesce((SELECT files.path FROM {0} AND files.path = marks.path), "
      "(SELECT min(files.path) FROM {0}), marks.path)",
      kFilesOfMark);
}

Address address_in(const Rows& rows, int first_column) {
  const auto has = [&](int i) { return !rows.is_null(first_column + i); };
  const auto number = [&](int i) { return static_cast<int>(rows.integer(first_column + i)); };
  Address address{rows.text(first_column)};
  if (has(1)) address.page = number(1);
  if (has(2)) address.time = rows.real(first_column + 2);
  if (has(3)) address.end = rows.real(first_column + 3);
  if (has(4)) address.region = {number(4), number(5), number(6), number(7)};
  return address;
}

std::int64_t insert_mark(Database& database, const char* owner, const Value& value,
                         const Mark& mark, std::int64_t made) {
  const Address& address = mark.address;
  const auto side = [&](int Region::* which) {
    return address.region ? Value(*address.region.*which) : std::nullopt;
  };
  const Bytes packed = Json::to_cbor(pack_vectors(mark.vectors));
  return database.integer(
      fmt::format("INSERT INTO marks ({}, hash, path, {}, relevance, band_settings, vectors, "
                  "is_as_stored, made) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                  "ON CONFLICT DO NOTHING RETURNING id",
                  owner, kPlaceColumns),
      {value, mark.hash, address.path, address.page, address.time, address.end, side(&Region::x),
       side(&Region::y), side(&Region::width), side(&Region::height), mark.relevance,
       mark.band_settings, Blob(packed), mark.is_as_stored, made});
}

std::string band_settings_for(const MediaInfo& info, const ExtractSettings& settings) {
  return info.rendering.empty() ? "" : band_settings(settings);
}

std::string assumed_band_settings(const std::filesystem::path& path,
                                  const ExtractSettings& settings) {
  const std::string extension = fold_case(path.extension().native());
  return extension == ".jpg" || extension == ".jpeg" ? "" : band_settings(settings);
}

std::vector<Mark> read_search_marks(Database& database, const std::string& search, Paths paths) {
  const bool is_present = paths == Paths::present;
  Rows rows = database.query(
      fmt::format("SELECT hash, relevance, band_settings, vectors, is_as_stored, {}, {} "
                  "FROM marks {} WHERE search = ? ORDER BY id",
                  is_present ? present_path() : "path", kPlaceColumns,
                  is_present ? "" : "NOT INDEXED"),
      {search});
  std::vector<Mark> marks;
  while (rows.next()) {
    // Without its vectors the mark is read from its file again, and it can still be backed up.
    marks.push_back({rows.text(0), address_in(rows, 5), rows.real(1),
                     rows.is_sound(3) ? unpack_vectors(rows.cbor(3)) : Vectors(), rows.text(2),
                     rows.integer(4) != 0});
  }
  return marks;
}

void add_search_mark(Database& database, const std::string& search, const Mark& mark) {
  insert_mark(database, "search", search, mark);
}

void remove_search_marks(Database& database, const std::string& search) {
  database.execute("DELETE FROM marks WHERE search = ?", {search});
}

std::size_t count_marks(Database& database) {
  return database.integer("SELECT count(*) FROM marks WHERE deletion = 0");
}

bool has_marks_under(Database& database, const std::string& path) {
  return database.integer("SELECT 1 FROM marks WHERE " + under_condition("path", 1), {path}) != 0;
}

std::string present_path_of(Database& database, const std::string& hash, const std::string& path) {
  Rows rows = database.query(
      fmt::format("SELECT {} FROM (SELECT ? AS hash, ? AS path) AS marks", present_path()),
      {hash, path});
  rows.next();
  return rows.text(0);
}

void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path) {
  const auto move_if = [&](std::string_view condition) {
    database.execute(
        fmt::format("UPDATE OR IGNORE marks SET hash = iif(class IS NULL, ?1, ?2), path = ?3 "
                    "WHERE hash IN (?4, ?5) AND {}",
                    condition),
        {new_hash, own_hash(new_hash), new_path, old_hash, own_hash(old_hash), old_path});
  };
  move_if("path = ?6");
  // A mark's path is stale if its file went in one run and came back elsewhere in another.
  move_if(fmt::format("path != ?6 AND NOT EXISTS (SELECT 1 FROM {} AND files.path = marks.path)",
                      kFilesOfMark));
}

ErasedMarks forget_marks(Database& database, const IsForgotten& is_forgotten) {
  ErasedMarks erased;
  for (const auto& [hash, path, heir] : fates_of_marks(database, is_forgotten)) {
    if (heir == path) continue;
    if (heir) {
      database.execute("UPDATE OR IGNORE marks SET path = ? WHERE hash = ? AND path = ?",
                       {heir, hash, path});
    }
    Rows rows = database.query("DELETE FROM marks WHERE hash = ? AND path = ? RETURNING deletion",
                               {hash, path});
    while (rows.next()) {
      ++erased.all;
      erased.of_deleted_classes += rows.integer(0) != 0 ? 1 : 0;
    }
  }
  return erased;
}

std::size_t drop_damaged_mark_vectors(Database& database) {
  std::set<std::int64_t> damaged;
  Rows rows = database.query(
      "SELECT id, vectors, vectors FROM marks UNION ALL SELECT mark, cells, vectors FROM "
      "mark_tiles");
  while (rows.next()) {
    if (!rows.is_sound(1) || !rows.is_sound(2)) damaged.insert(rows.integer(0));
  }
  const Bytes none = Json::to_cbor(Json::object());
  for (const std::int64_t mark : damaged) {
    database.execute("UPDATE marks SET vectors = ? WHERE id = ?", {Blob(none), mark});
    database.execute("DELETE FROM mark_tiles WHERE mark = ?", {mark});
  }
  return damaged.size();
}

}  // namespace quadrat::catalog
