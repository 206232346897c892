#pragma once

// The vectors that a mark keeps of its tiles, so that it teaches when its file is gone.

#include <optional>
#include <vector>

#include "operations/teaching/scenes.h"
#include "storage/catalog/class_marks.h"

namespace quadrat::semantic {

struct KeptTiles {
  Size picture;                      // empty for a mark of 0.2.0 that has not been renewed
  std::vector<std::uint32_t> cells;  // none if the one vector describes the whole region
  labelling::Matrix vectors;
};

// For one kind of tiles. Thread-safe.
class MarkReader {
 public:
  MarkReader(Collection& collection, const labelling::TileKind& kind)
      : collection_(collection), format_(tile_format(collection, kind)) {}

  int tile_size() const { return format_.settings().tile_size; }

  // From the stored tiles of the item's file if it has such, else from a worker. Throws UsageError
  // if the item cannot be marked.
  std::vector<catalog::MarkTiles> describe(const FileOutline& file, const Address& item,
                                           const Monitor& monitor) const;

  // Describes the marks that have no tiles of this kind. One whose content is out of reach stays as
  // it is.
  void renew(const Monitor& monitor) const;

  // None if the mark has no tiles of this kind, as when it was read with other bands.
  std::optional<KeptTiles> kept(catalog::Database& database, catalog::MarkId id) const;

 private:
  std::vector<catalog::MarkTiles> stored(const FileOutline& file, const Address& item) const;

  Collection& collection_;
  RowFormat format_;
};

}  // namespace quadrat::semantic
