#include "storage/catalog/forgetting.h"

#include <algorithm>
#include <array>

#include "storage/catalog/files.h"

namespace quadrat::catalog {
namespace {

constexpr std::array kTables{"files", "skipped", "set_aside", "roots"};

std::string paths_under(const char* table) {
  return fmt::format("SELECT path FROM {} WHERE {}", table, under_condition("path", 1));
}

}  // namespace

bool knows_path_under(Database& database, const std::string& path) {
  return std::ranges::any_of(kTables, [&](const char* table) {
    return database.query(paths_under(table), {path}).next();
  });
}

void erase_paths(Database& database, const std::string& path,
                 const std::function<bool(const std::string&)>& is_forgotten) {
  for (const char* table : kTables) {
    std::vector<std::string> forgotten;
    for (Rows rows = database.query(paths_under(table), {path}); rows.next();) {
      if (std::string own = rows.text(0); is_forgotten(own)) forgotten.push_back(std::move(own));
    }
    const std::string erase = fmt::format("DELETE FROM {} WHERE path = ?", table);
    for (const std::string& own : forgotten) database.execute(erase, {own});
  }
}

}  // namespace quadrat::catalog
