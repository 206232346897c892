#pragma once

// What a person has taught a collection, and no indexing could bring back: marks, classes and saved
// searches, as JSON (docs/formats.md).

#include <filesystem>

#include "quadrat/base/json_fwd.h"
#include "quadrat/collection/collection.h"

namespace quadrat {

struct RestoreReport {
  std::size_t marks = 0;
  std::size_t classes = 0;
  std::size_t searches = 0;
  std::size_t labellers = 0;  // only a merge brings any

  RestoreReport& operator+=(const RestoreReport& other);
};

Json back_up(catalog::Database& database);

// Writes the backup to a file, and counts what it holds. The collection may be read-only or on a
// full disk. Replaces only an empty file or another backup, and announces a loss first if that has
// marks, classes or searches which this one lacks.
RestoreReport back_up(Collection& collection, const std::filesystem::path& file,
                      const Monitor& monitor = {});

// Adds what the catalogue lacks, and counts it. Where the two disagree on an item, the catalogue's
// mark stays; a search whose name is taken by another gets a new name. Both give a warning.
// Throws UsageError if `backup` is not one, or is of a newer format.
RestoreReport restore(catalog::Database& database, const Json& backup, const Monitor& monitor = {});

// The same from a file, which an Error names.
RestoreReport restore(Collection& collection, const std::filesystem::path& file,
                      const Monitor& monitor = {});

// The same from another catalogue, with its labellers. Those come as further versions of their
// names, and the current labeller stays current.
RestoreReport merge_taught(catalog::Database& from, catalog::Database& to,
                           const Monitor& monitor = {});

}  // namespace quadrat
