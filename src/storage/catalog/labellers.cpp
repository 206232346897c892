#include "storage/catalog/labellers.h"

namespace quadrat::catalog {

std::vector<LabellerEntry> read_labellers(Database& database) {
  Rows rows = database.query(
      "SELECT id, name, version, created, "
      "row_number() OVER (PARTITION BY kind ORDER BY used DESC, id DESC) = 1, "
      "last_mark, is_of_marks, kind FROM labellers ORDER BY id");
  std::vector<LabellerEntry> entries;
  while (rows.next()) {
    entries.push_back({rows.integer(0), rows.text(1), static_cast<int>(rows.integer(2)),
                       rows.integer(3), rows.integer(4) != 0, rows.integer(5), rows.integer(6) != 0,
                       static_cast<LabellerKind>(rows.integer(7))});
  }
  return entries;
}

std::optional<LabellerEntry> current_labeller(Database& database, LabellerKind kind) {
  for (const LabellerEntry& entry : read_labellers(database)) {
    if (entry.is_current && entry.kind == kind) return entry;
  }
  return std::nullopt;
}

std::optional<Bytes> read_labeller_file(Database& database, LabellerId id) {
  Rows rows = database.query("SELECT file FROM labeller_files WHERE id = ?", {id});
  return rows.next() ? std::optional(rows.array<std::uint8_t>(0)) : std::nullopt;
}

LabellerId add_labeller(Database& database, const LabellerEntry& entry, const Bytes& file,
                        std::span<const ClassId> classes) {
  const LabellerId id = database.integer(
      "INSERT INTO labellers (name, version, created, used, last_mark, is_of_marks, kind) "
      "SELECT ?1, coalesce(max(version), 0) + 1, ?2, 0, ?3, ?4, ?5 FROM labellers WHERE name = ?1 "
      "RETURNING id",
      {entry.name, entry.created, entry.last_mark, entry.is_of_marks,
       static_cast<int>(entry.kind)});
  database.execute("INSERT INTO labeller_files VALUES (?, ?)", {id, Blob(file)});
  link_classes(database, id, classes);
  return id;
}

void link_classes(Database& database, LabellerId id, std::span<const ClassId> classes) {
  for (std::size_t label = 0; label < classes.size(); ++label) {
    database.execute("INSERT INTO labeller_classes VALUES (?, ?, ?)", {id, label, classes[label]});
  }
}

std::vector<ClassId> classes_of_labeller(Database& database, LabellerId id) {
  Rows rows =
      database.query("SELECT class FROM labeller_classes WHERE labeller = ? ORDER BY label", {id});
  std::vector<ClassId> classes;
  while (rows.next()) classes.push_back(rows.integer(0));
  return classes;
}

std::optional<LabellerId> find_labeller_file(Database& database, const Bytes& file) {
  Rows rows = database.query("SELECT id FROM labeller_files WHERE file = ?", {Blob(file)});
  return rows.next() ? std::optional(rows.integer(0)) : std::nullopt;
}

void make_current(Database& database, LabellerId id) {
  database.execute("UPDATE labellers SET used = (SELECT max(used) + 1 FROM labellers) WHERE id = ?",
                   {id});
}

void remove_labeller(Database& database, LabellerId id) {
  database.execute("DELETE FROM labellers WHERE id = ?", {id});
}

}  // namespace quadrat::catalog
