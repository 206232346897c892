#include "operations/browse/folders.h"

#include <algorithm>

#include "storage/catalog/database.h"
#include "storage/catalog/files.h"

namespace quadrat {
namespace {

// What the first and the last path have in common, all have.
std::filesystem::path common_folder(catalog::Database& database) {
  catalog::Rows rows =
      database.query("SELECT (SELECT min(path) FROM files), (SELECT max(path) FROM files)");
  if (!rows.next() || rows.is_null(0)) return "/";
  std::string first = rows.text(0);
  const std::string last = rows.text(1);
  first.erase(std::ranges::mismatch(first, last).in1, first.end());
  return std::filesystem::path(first).parent_path();
}

}  // namespace

Folders list_folders(Collection& collection, std::filesystem::path parent) {
  const Session session = collection.read();
  if (parent.empty()) parent = common_folder(session.database());
  const std::size_t start = (parent / "").native().size();
  catalog::Rows rows =
      session.database().query("SELECT path FROM files WHERE companion_of IS NULL AND " +
                                   catalog::under_condition("path", 1),
                               {parent});
  std::map<std::string, std::size_t> counts;  // strings compare faster than paths
  while (rows.next()) {
    const std::string path = rows.text(0);
    const std::size_t end = path.find('/', start);
    if (end != std::string::npos) ++counts[path.substr(0, end)];
  }
  return {std::move(parent), {counts.begin(), counts.end()}};
}

}  // namespace quadrat
