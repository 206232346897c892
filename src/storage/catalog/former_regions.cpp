#include "storage/catalog/former_regions.h"

#include <fmt/format.h>

#include "storage/catalog/mark_rows.h"

namespace quadrat::catalog {

std::vector<std::string> paths_with_former_regions(Database& database) {
  Rows rows = database.query(
      fmt::format("SELECT DISTINCT {} FROM marks WHERE is_as_stored", present_path()));
  std::vector<std::string> paths;
  while (rows.next()) paths.push_back(rows.text(0));
  return paths;
}

std::vector<FormerRegion> read_former_regions(Database& database, const std::string& hash) {
  Rows rows = database.query(fmt::format("SELECT id, path, {} FROM marks INDEXED BY former_regions "
                                         "WHERE is_as_stored AND hash >= ?1 AND hash < ?1 || ','",
                                         kPlaceColumns),
                             {own_hash(hash)});
  std::vector<FormerRegion> regions;
  while (rows.next()) {
    if (const auto region = address_in(rows, 1).region)
      regions.push_back({rows.integer(0), *region});
  }
  return regions;
}

void settle_region(Database& database, MarkId mark, const std::optional<Region>& upright) {
  if (upright) {
    database.execute(
        "UPDATE OR IGNORE marks SET (x, y, width, height, is_as_stored) = (?, ?, ?, ?, FALSE) "
        "WHERE id = ? AND is_as_stored",
        {upright->x, upright->y, upright->width, upright->height, mark});
    // Those that know their cells have them in the former grid.
    database.execute("DELETE FROM mark_tiles WHERE mark = ? AND width > 0", {mark});
  } else {
    database.execute("UPDATE OR IGNORE marks SET is_as_stored = FALSE WHERE id = ?", {mark});
  }
  database.execute("DELETE FROM marks WHERE id = ? AND is_as_stored", {mark});
}

}  // namespace quadrat::catalog
