#include "storage/catalog/integrity.h"

namespace quadrat::catalog {

std::vector<std::string> structural_faults(Database& database) {
  std::vector<std::string> faults;
  for (Rows rows = database.query("PRAGMA integrity_check(10)"); rows.next();) {
    if (rows.text(0) != "ok") faults.push_back(rows.text(0));
  }
  Rows orphans = database.query("PRAGMA foreign_key_check");
  if (orphans.next())
    faults.push_back(fmt::format("a row of {} refers to nothing", orphans.text(0)));
  return faults;
}

Damage find_damaged_blobs(Database& database, const Monitor& monitor) {
  Damage damage;
  Rows columns = database.query(
      "SELECT tables.name, columns.name, iif(tables.name = 'contents', 'id', "
      "(SELECT name FROM pragma_table_info(tables.name) WHERE name = 'content')) "
      "FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns "
      "WHERE tables.type = 'table' AND columns.type = 'BLOB'");
  while (columns.next()) {
    const std::string table = columns.text(0);
    const bool is_of_content = !columns.is_null(2);
    Rows rows = database.query(fmt::format("SELECT {}, {} FROM {}", columns.text(1),
                                           is_of_content ? columns.text(2) : "0", table));
    while (rows.next()) {
      monitor.progress("Checking", 0, 0);
      if (rows.is_sound(0)) continue;
      if (is_of_content) {
        damage.contents.insert(rows.integer(1));
      } else if (table == "marks" || table == "mark_tiles") {
        damage.in_marks = true;
      } else {
        ++damage.other_rows[table];
      }
    }
  }
  return damage;
}

}  // namespace quadrat::catalog
