#include "operations/browse/folders.h"

#include <algorithm>

#include "storage/catalog/selecting.h"

namespace quadrat {
namespace {

// What the first and the last path have in common, all have.
std::filesystem::path common_folder(catalog::Database& database) {
  auto ends = catalog::first_and_last_path(database);
  if (!ends) return "/";
  auto& [first, last] = *ends;
  first.erase(std::ranges::mismatch(first, last).in1, first.end());
  return std::filesystem::path(first).parent_path();
}

}  // namespace

Folders list_folders(Collection& collection, std::filesystem::path parent) {
  const Session session = collection.read();
  if (parent.empty()) parent = common_folder(session.database());
  const std::size_t start = (parent / "").native().size();
  std::map<std::string, std::size_t> counts;  // strings compare faster than paths
  catalog::for_each_searchable_path(session.database(), parent, [&](const std::string& path) {
    const std::size_t end = path.find('/', start);
    if (end != std::string::npos) ++counts[path.substr(0, end)];
  });
  return {std::move(parent), {counts.begin(), counts.end()}};
}

}  // namespace quadrat
