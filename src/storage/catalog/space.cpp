#include "storage/catalog/space.h"

namespace quadrat::catalog {

void give_back_free_pages(Database& database) {
  const std::int64_t free_pages = database.integer("PRAGMA freelist_count");
  if (8 * free_pages < database.integer("PRAGMA page_count")) return;
  if (database.integer("PRAGMA auto_vacuum") != 0) {
    database.execute("PRAGMA incremental_vacuum");
  } else {
    // A file that was made in format 1 must be written anew once before it can shrink in place.
    database.execute_script("PRAGMA auto_vacuum = INCREMENTAL; VACUUM");
  }
}

bool empty_log(Database& database) {
  return database.integer("PRAGMA wal_checkpoint(TRUNCATE)") == 0;
}

}  // namespace quadrat::catalog
