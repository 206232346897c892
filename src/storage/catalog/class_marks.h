#pragma once

// The marks that give tiles their class. Work on one item does not grow with the number of marks.

#include <span>
#include <string>
#include <utility>
#include <vector>

#include "storage/catalog/classes.h"
#include "storage/catalog/marks.h"

namespace quadrat::catalog {

using MarkId = std::int64_t;  // never reused; one that is stored later has a greater one

struct ClassMark {
  // Of marks that overlap, that with the greater counts.
  std::pair<std::int64_t, MarkId> precedence() const { return {made, id}; }

  MarkId id = 0;
  ClassId class_id = 0;
  std::string hash;  // own_hash() of the content: a sidecar does not change what the pixels show
  Address address;   // as in Mark
  std::filesystem::path marked_path;  // where the file was when it was marked, or last moved to
  std::int64_t made = 0;      // as next_mark_time() gave it, also in a backup or another collection
  bool is_as_stored = false;  // see former_regions.h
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

// A mark is not read back at a copy's path if that copy has a mark of its own on the region.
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

// Microseconds from 1970, but after every stored mark, whatever the clock says.
std::int64_t next_mark_time(Database& database);

// Does not use the mark's id or marked_path. Returns 0, adding nothing, if the item has a class.
MarkId add_class_mark(Database& database, const ClassMark& mark, std::span<const MarkTiles> tiles);
void remove_class_mark(Database& database, MarkId id);
MarkId last_mark(Database& database);

// Damaged ones are passed over.
std::vector<MarkTiles> read_mark_tiles(Database& database, MarkId id);

// Each replaces that of the same extractor and bands. Does nothing if the mark has gone.
void write_mark_tiles(Database& database, MarkId id, std::span<const MarkTiles> tiles);

// Counts the deletions of all classes, from 1.
using Deletion = std::int64_t;

// Flags the class, and sets its marks aside with those of earlier deletions.
void delete_class(Database& database, ClassId id);
std::size_t count_deleted_marks(Database& database, ClassId id);

// The class's latest deletion that can still be undone; 0 if there is none.
Deletion last_deletion(Database& database, ClassId id);
std::vector<ClassMark> read_deleted_marks(Database& database, ClassId id, Deletion deletion);

// Erases the deleted marks that are in use again, as after restoring a backup from before.
void erase_superseded_marks(Database& database);

// No item of the marks that it brings back may have a class.
void undelete_class(Database& database, ClassId id, Deletion deletion);

}  // namespace quadrat::catalog
