#include "storage/catalog/marks.h"

#include <fmt/format.h>

#include "records/json.h"

namespace quadrat::catalog {
namespace {

const char* name_of(MarkOwner owner) { return owner == MarkOwner::search ? "search" : "class"; }

// For the parameters that follow the owner: hash, time, end, x, y, width, height.
std::vector<Value> owner_and_place(MarkOwner owner, const Mark& mark) {
  const auto& region = mark.address.region;
  std::vector<Value> values{name_of(owner), mark.hash, mark.address.time, mark.address.end};
  for (const auto side : {&Region::x, &Region::y, &Region::width, &Region::height}) {
    values.push_back(region ? Value(*region.*side) : std::nullopt);
  }
  return values;
}

Mark mark_from(const Rows& rows) {
  Mark mark{.name = rows.text(0), .hash = rows.text(1), .address = {rows.text(2)}};
  if (!rows.is_null(3)) mark.address.time = rows.real(3);
  if (!rows.is_null(4)) mark.address.end = rows.real(4);
  const auto pixels = [&](int column) { return static_cast<int>(rows.integer(column)); };
  if (!rows.is_null(5)) mark.address.region = {pixels(5), pixels(6), pixels(7), pixels(8)};
  mark.relevance = rows.real(9);
  // Without them the mark is read from its file again, and it can still be backed up.
  if (rows.is_sound(10)) mark.vectors = unpack_vectors(rows.cbor(10));
  return mark;
}

// Where the content is now: at the mark's own path, else at a copy's, else where it was last seen.
std::string present_path() {
  return fmt::format(
      "coalesce((SELECT files.path {0} AND files.path = marks.path), "
      "(SELECT min(files.path) {0}), path)",
      "FROM files JOIN contents ON contents.id = content WHERE contents.hash = marks.hash");
}

std::vector<Mark> select_marks(Database& database, std::string_view path,
                               std::string_view condition, const std::vector<Value>& values) {
  Rows rows = database.query(
      fmt::format("SELECT name, hash, {}, time, end, x, y, width, height, relevance, vectors "
                  "FROM marks WHERE {} ORDER BY id",
                  path, condition),
      values);
  std::vector<Mark> marks;
  while (rows.next()) marks.push_back(mark_from(rows));
  return marks;
}

}  // namespace

std::vector<Mark> read_marks(Database& database, MarkOwner owner) {
  return select_marks(database, present_path(), "owner = ?", {name_of(owner)});
}

std::vector<Mark> read_marks(Database& database, MarkOwner owner, const std::string& name) {
  return select_marks(database, present_path(), "owner = ? AND name = ?", {name_of(owner), name});
}

std::vector<Mark> rescue_marks(Database& database, MarkOwner owner, const std::string& name) {
  try {
    return read_marks(database, owner, name);
  } catch (const Error&) {
    return select_marks(database, "path", "+owner = ? AND +name = ?", {name_of(owner), name});
  }
}

void add_mark(Database& database, MarkOwner owner, const Mark& mark) {
  const Bytes packed = Json::to_cbor(pack_vectors(mark.vectors));
  auto values = owner_and_place(owner, mark);
  values.insert(values.end(), {mark.name, mark.address.path, mark.relevance, Blob(packed)});
  database.execute(
      "INSERT INTO marks (owner, hash, time, end, x, y, width, height, name, path, relevance, "
      "vectors) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
      values);
}

void remove_marks(Database& database, MarkOwner owner, const std::string& name) {
  database.execute("DELETE FROM marks WHERE owner = ? AND name = ?", {name_of(owner), name});
}

void remove_marks_at(Database& database, MarkOwner owner, const Mark& place) {
  database.execute(
      "DELETE FROM marks WHERE +owner = ? AND hash = ? AND "
      "(time, end, x, y, width, height) IS (?, ?, ?, ?, ?, ?)",
      owner_and_place(owner, place));
}

void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path) {
  // A mark's path is stale if its file went in one run and came back elsewhere in another.
  database.execute(
      "UPDATE marks SET hash = ?, path = ? WHERE hash = ? AND (path = ? OR NOT EXISTS (SELECT 1 "
      "FROM files JOIN contents ON contents.id = content "
      "WHERE files.path = marks.path AND contents.hash = marks.hash))",
      {new_hash, new_path, old_hash, old_path});
}

}  // namespace quadrat::catalog
