#include "storage/catalog/extras.h"

#include <algorithm>

#include "base/json.h"

namespace quadrat::catalog {

std::vector<std::string> read_extras(Database& database) {
  Rows rows = database.query("SELECT value FROM settings WHERE name = 'extras'");
  return rows.next() ? rows.cbor(0).get<std::vector<std::string>>() : std::vector<std::string>{};
}

bool has_extra(Database& database, const std::string& name) {
  return std::ranges::count(read_extras(database), name) > 0;
}

bool set_extra(Database& database, const std::string& name, bool is_wanted) {
  std::vector<std::string> extras = read_extras(database);
  if ((std::erase(extras, name) > 0) == is_wanted) return false;
  if (is_wanted) extras.push_back(name);
  database.execute("REPLACE INTO settings VALUES ('extras', ?)", {Blob(Json::to_cbor(extras))});
  return true;
}

}  // namespace quadrat::catalog
