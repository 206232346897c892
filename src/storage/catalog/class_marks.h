#pragma once

// The marks that give tiles their class. Work on one item does not grow with the number of marks.

#include <span>
#include <string>
#include <vector>

#include "storage/catalog/classes.h"
#include "storage/catalog/marks.h"

namespace quadrat::catalog {

using MarkId = std::int64_t;  // never reused; a later mark has a greater one

struct ClassMark {
  MarkId id = 0;
  ClassId class_id = 0;
  std::string hash;  // own_hash() of the content: a sidecar does not change what the pixels show
  Address address;   // as in Mark
  std::filesystem::path marked_path;  // where the file was when it was marked, or last moved to
};

// What one extractor made of a mark's tiles, so that it teaches when its file is gone.
struct MarkTiles {
  std::string extractor;
  std::string band_settings;  // as in Mark
  Size picture;               // empty if unknown, as 0.2.0 left it
  // Ascending. With none, `vectors` describes the whole region as one tile.
  std::vector<std::uint32_t> cells;
  std::vector<float> vectors;
};

std::vector<MarkTiles> as_one_tile(const Vectors& vectors, const std::string& band_settings,
                                   Size picture = {});

// Each oldest first, without those that were deleted with their class.
std::vector<ClassMark> read_class_marks(Database& database, Paths paths = Paths::present);

// The marks on the item's page, time and region that are of this content or were made at its path.
std::vector<ClassMark> class_marks_at(Database& database, const std::string& hash,
                                      const Address& item);

// The marks within the item that were made at its path on any content but this.
std::vector<ClassMark> former_marks_within(Database& database, const std::string& hash,
                                           const Address& item);

// Those that lack the tiles of this extractor under these settings.
std::vector<ClassMark> marks_without_tiles(Database& database, const std::string& extractor,
                                           const ExtractSettings& settings);

// Of the mark, uses the class, the hash and the address.
MarkId add_class_mark(Database& database, const ClassMark& mark, std::span<const MarkTiles> tiles);
void remove_class_mark(Database& database, MarkId id);
MarkId last_mark(Database& database);

// Damaged ones are passed over.
std::vector<MarkTiles> read_mark_tiles(Database& database, MarkId id);

// Each replaces that of the same extractor and bands. Does nothing if the mark has gone.
void write_mark_tiles(Database& database, MarkId id, std::span<const MarkTiles> tiles);

// Sets a class's marks aside, in place of any that an earlier deletion did.
void delete_marks_of(Database& database, ClassId id);
std::size_t count_deleted_marks(Database& database, ClassId id);

// Brings them back, but for those whose item has been marked again.
void undelete_marks_of(Database& database, ClassId id);

}  // namespace quadrat::catalog
