#include "storage/catalog/marks.h"

#include <fmt/ranges.h>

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
  std::size_t marks = 0;
  std::optional<std::string> heir;  // the copy that takes them over
};

std::vector<Fate> fates_of_marks(Database& database, const IsForgotten& is_forgotten) {
  std::vector<Fate> fates;
  Rows rows = database.query(fmt::format(
      "SELECT hash, path, sum(NOT is_deleted), {}, min(id) FROM marks GROUP BY hash, path",
      present_path()));
  while (rows.next()) {
    if (!is_forgotten(rows.text(1)) && !is_forgotten(rows.text(3))) continue;
    Fate fate{rows.text(0), rows.text(1), static_cast<std::size_t>(rows.integer(2))};
    Rows copies = database.query(
        fmt::format("SELECT files.path FROM marks, {} AND marks.id = ? ORDER BY 1", kFilesOfMark),
        {rows.integer(4)});
    while (!fate.heir && copies.next()) {
      if (!is_forgotten(copies.text(0))) fate.heir = copies.text(0);
    }
    fates.push_back(std::move(fate));
  }
  return fates;
}

std::size_t count_erased(const std::vector<Fate>& fates) {
  std::size_t count = 0;
  for (const Fate& fate : fates) count += fate.heir ? 0 : fate.marks;
  return count;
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
                         const Mark& mark) {
  const Address& address = mark.address;
  const auto side = [&](int Region::* which) {
    return address.region ? Value(*address.region.*which) : std::nullopt;
  };
  const Bytes packed = Json::to_cbor(pack_vectors(mark.vectors));
  return database.integer(
      fmt::format("INSERT INTO marks ({}, hash, path, {}, relevance, band_settings, vectors) "
                  "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                  owner, kPlaceColumns),
      {value, mark.hash, address.path, address.page, address.time, address.end, side(&Region::x),
       side(&Region::y), side(&Region::width), side(&Region::height), mark.relevance,
       mark.band_settings, Blob(packed)});
}

std::string band_settings_of(const ExtractSettings& settings) {
  return fmt::format("bands={} range={}", settings.bands, settings.range);
}

std::string band_settings_for(const MediaInfo& info, const ExtractSettings& settings) {
  return info.rendering.empty() ? "" : band_settings_of(settings);
}

std::string assumed_band_settings(const std::filesystem::path& path,
                                  const ExtractSettings& settings) {
  const std::string extension = fold_case(path.extension().native());
  return extension == ".jpg" || extension == ".jpeg" ? "" : band_settings_of(settings);
}

std::vector<Mark> read_search_marks(Database& database, const std::string& search, Paths paths) {
  const bool is_present = paths == Paths::present;
  Rows rows = database.query(
      fmt::format("SELECT hash, relevance, band_settings, vectors, {}, {} FROM marks {} "
                  "WHERE search = ? ORDER BY id",
                  is_present ? present_path() : "path", kPlaceColumns,
                  is_present ? "" : "NOT INDEXED"),
      {search});
  std::vector<Mark> marks;
  while (rows.next()) {
    // Without its vectors the mark is read from its file again, and it can still be backed up.
    marks.push_back({rows.text(0), address_in(rows, 4), rows.real(1),
                     rows.is_sound(3) ? unpack_vectors(rows.cbor(3)) : Vectors(), rows.text(2)});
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
  return database.integer("SELECT count(*) FROM marks WHERE NOT is_deleted");
}

bool has_marks_under(Database& database, const std::string& path) {
  return database.integer("SELECT 1 FROM marks WHERE " + under_condition("path", 1), {path}) != 0;
}

void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path) {
  // A mark's path is stale if its file went in one run and came back elsewhere in another.
  database.execute(
      fmt::format("UPDATE marks SET hash = iif(class IS NULL, ?1, ?2), path = ?3 "
                  "WHERE hash IN (?4, ?5) AND "
                  "(path = ?6 OR NOT EXISTS (SELECT 1 FROM {} AND files.path = marks.path))",
                  kFilesOfMark),
      {new_hash, own_hash(new_hash), new_path, old_hash, own_hash(old_hash), old_path});
}

std::size_t count_marks_to_forget(Database& database, const IsForgotten& is_forgotten) {
  return count_erased(fates_of_marks(database, is_forgotten));
}

std::size_t forget_marks(Database& database, const IsForgotten& is_forgotten) {
  const std::vector<Fate> fates = fates_of_marks(database, is_forgotten);
  for (const auto& [hash, path, marks, heir] : fates) {
    if (heir) {
      database.execute("UPDATE marks SET path = ? WHERE hash = ? AND path = ?", {heir, hash, path});
    } else {
      database.execute("DELETE FROM marks WHERE hash = ? AND path = ?", {hash, path});
    }
  }
  return count_erased(fates);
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
