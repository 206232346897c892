#pragma once

// The catalogue's room on disk. Neither function may be called inside a transaction.

#include "storage/catalog/database.h"

namespace quadrat::catalog {

// Shortens the file by the pages that deleted rows have left, if that is worth the work.
void give_back_free_pages(Database& database);

// Moves the write-ahead log into the file and empties it. False if a reader prevents that.
bool empty_log(Database& database);

}  // namespace quadrat::catalog
