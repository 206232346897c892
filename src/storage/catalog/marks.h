#pragma once

// What a person said about an item, for a saved search or (class_marks.h) for a class. Marks belong
// to content, so they outlive a move and a vanished file; only `forget` drops them.

#include <functional>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"
#include "records/band_settings.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

// The hash of a file's own bytes, from one that also covers its sidecars.
inline std::string own_hash(const std::string& hash) { return hash.substr(0, hash.find('+')); }

// band_settings() for a measurement. Empty for any other file, whose vectors do not depend on them.
std::string band_settings_for(const MediaInfo& info, const ExtractSettings& settings);

// For a mark of format 1, which did not record them: any file but a JPEG may be a measurement.
std::string assumed_band_settings(const std::filesystem::path& path,
                                  const ExtractSettings& settings);

struct Mark {
  // If not, its vectors must not be compared with any that these settings give.
  bool was_read_with(const ExtractSettings& settings) const {
    return band_settings.empty() || band_settings == quadrat::band_settings(settings);
  }

  std::string hash;
  Address address;  // read back with the path where the content is now, else where it last was
  double relevance = 1;
  Vectors vectors;            // for when the file is gone
  std::string band_settings;  // band_settings_for() those vectors
  bool is_as_stored = false;  // see former_regions.h
};

// Which path a mark is read back with. Its own needs no other table and no index to be sound.
enum class Paths { present, as_marked };

// In the order in which they were written.
std::vector<Mark> read_search_marks(Database& database, const std::string& search,
                                    Paths paths = Paths::present);
void add_search_mark(Database& database, const std::string& search, const Mark& mark);
void remove_search_marks(Database& database, const std::string& search);

// The rest is for marks of both kinds.

std::size_t count_marks(Database& database);

// Whether a mark was made on the file at this path, or on one below it.
bool has_marks_under(Database& database, const std::string& path);

// Where a mark would be read back that was made on this content at this path.
std::string present_path_of(Database& database, const std::string& hash, const std::string& path);

// For a file that has moved, or whose bytes have changed while its pixels have not. A mark stays
// behind if its region has a class at the new path.
void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path);

struct ErasedMarks {
  std::size_t all = 0;
  std::size_t of_deleted_classes = 0;
};

// For before the files are removed. A mark passes to a copy of its content that stays, unless that
// has a class of its own on the region.
using IsForgotten = std::function<bool(const std::string& path)>;
ErasedMarks forget_marks(Database& database, const IsForgotten& is_forgotten);

// Drops the vectors that fail their checksums, so that they are read from the files again. Returns
// how many marks had such.
std::size_t drop_damaged_mark_vectors(Database& database);

}  // namespace quadrat::catalog
