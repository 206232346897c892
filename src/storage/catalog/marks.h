#pragma once

// What a person said about an item, for a saved search or (class_marks.h) for a class. Marks belong
// to content, so they outlive a move and a vanished file; only `forget` drops them.

#include <functional>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"
#include "storage/catalog/database.h"

namespace quadrat::catalog {

// The hash of a file's own bytes, from one that also covers its sidecars.
inline std::string own_hash(const std::string& hash) { return hash.substr(0, hash.find('+')); }

// The bands and range of the settings, as text.
std::string band_settings_of(const ExtractSettings& settings);

// The same for a measurement. Empty for any other file, whose vectors do not depend on them.
std::string band_settings_for(const MediaInfo& info, const ExtractSettings& settings);

// For a mark of format 1, which did not record them: any file but a JPEG may be a measurement.
std::string assumed_band_settings(const std::filesystem::path& path,
                                  const ExtractSettings& settings);

struct Mark {
  // If not, its vectors must not be compared with any that these settings give.
  bool was_read_with(const ExtractSettings& settings) const {
    return band_settings.empty() || band_settings == band_settings_of(settings);
  }

  std::string hash;
  Address address;  // read back with the path where the content is now, else where it last was
  double relevance = 1;
  Vectors vectors;            // for when the file is gone
  std::string band_settings;  // band_settings_for() those vectors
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

// For a file that has moved, or whose bytes have changed while its pixels have not.
void move_marks(Database& database, const std::string& old_hash, const std::string& old_path,
                const std::string& new_hash, const std::string& new_path);

// Both are for before the files are removed, and return how many marks are erased. A mark stays for
// as long as a copy of its content does, and then bears that copy's path.
using IsForgotten = std::function<bool(const std::string& path)>;
std::size_t count_marks_to_forget(Database& database, const IsForgotten& is_forgotten);
std::size_t forget_marks(Database& database, const IsForgotten& is_forgotten);

// Drops the vectors that fail their checksums, so that they are read from the files again. Returns
// how many marks had such.
std::size_t drop_damaged_mark_vectors(Database& database);

}  // namespace quadrat::catalog
