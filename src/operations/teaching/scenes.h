#pragma once

// From any file, indexed or not, to the tile vectors of its pictures or key frames.

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "methods/labelling/labeller.h"
#include "quadrat/base/address.h"
#include "quadrat/collection/collection.h"
#include "storage/catalog/contents.h"
#include "storage/index/row_format.h"

namespace quadrat::semantic {

// What is known of a file apart from its tiles.
struct FileOutline {
  double ground_size() const { return info.footprint ? info.footprint->ground_size : 0; }
  Address address(std::size_t frame) const;

  std::filesystem::path path;
  std::optional<catalog::Content> content;  // if the collection holds it
  MediaInfo info;
  std::vector<Frame> frames;  // times only
};

// With only the path set if the collection does not hold the file's content.
FileOutline outline_of(catalog::Database& database, const std::filesystem::path& path,
                       const Monitor& monitor);

// The tiles that the collection would index, at another size if one is given.
labelling::TileKind tile_kind_for(Collection& collection, std::optional<int> tile_size);

// Thread-safe.
class SceneReader {
 public:
  // Throws Error if this quadrat, or this collection, lacks one of the kind's extractors.
  SceneReader(Collection& collection, const labelling::TileKind& kind);

  const ExtractSettings& settings() const { return format_.settings(); }

  // Visits the frames in order, from the catalogue if it has such tiles, else from a worker.
  // Completes the outline before the first.
  using Visit = std::function<void(std::size_t frame, labelling::Scene scene)>;
  void read(FileOutline& file, int threads, const Monitor& monitor, const Visit& visit) const;

  // Some cells, ascending, of a moment that need not be a key frame.
  labelling::Scene read_cells(Address moment, const TileGrid& grid,
                              std::vector<std::uint32_t> cells, const Monitor& monitor) const;

  // A scene of one tile; none if the vectors are of other extractors.
  std::optional<labelling::Scene> scene_of(const Vectors& vectors) const;

 private:
  labelling::Scene assemble(Size picture, std::span<TileRun> runs) const;

  Collection& collection_;
  RowFormat format_;
};

// The pictures and videos among, or under, the paths; with none, those of the collection. In a
// folder, what quadrat itself wrote is passed over.
std::vector<std::filesystem::path> media_files(Collection& collection,
                                               std::span<const std::filesystem::path> paths,
                                               const Monitor& monitor);

}  // namespace quadrat::semantic
