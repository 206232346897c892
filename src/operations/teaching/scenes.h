#pragma once

// From any file, indexed or not, to the tile vectors of its pictures or key frames.

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "methods/labelling/labeller.h"
#include "quadrat/semantic/label.h"
#include "storage/catalog/contents.h"
#include "storage/index/row_format.h"

namespace quadrat::semantic {

// With only the path set if the collection does not hold the file's content.
FileOutline outline_of(catalog::Database& database, const std::filesystem::path& path,
                       const Monitor& monitor);

// The same, but with the hash in any case.
FileOutline identified(Collection& collection, const std::filesystem::path& path,
                       const Monitor& monitor);

// The number of the page or key frame that an item is on; none if it lies between key frames.
std::optional<int> marked_frame(const FileOutline& file, const Address& item);

// Runs a step on one file, and returns the error that ended it. One that would end every file's, as
// when no worker starts, is thrown.
std::optional<Error> failure_of(const std::function<void()>& step);

// The tiles that the collection would index, at another size if one is given.
labelling::TileKind tile_kind_for(Collection& collection, std::optional<int> tile_size);

// Throws Error if this quadrat, or this collection, lacks one of the kind's extractors.
RowFormat tile_format(Collection& collection, const labelling::TileKind& kind);

// Whether it is as format 1 left it, and may have been misread.
bool was_read_by_former_decoder(const catalog::Content& content);

bool has_stored_vectors(catalog::Database& database, const FileOutline& file,
                        const RowFormat& format);

// Thread-safe.
class SceneReader {
 public:
  SceneReader(Collection& collection, const labelling::TileKind& kind);

  const RowFormat& format() const { return format_; }
  const ExtractSettings& settings() const { return format_.settings(); }

  // Visits the frames in order, from the catalogue if it has such tiles, else from a worker.
  // Completes the outline before the first.
  using Visit = std::function<void(std::size_t frame, labelling::Scene scene)>;
  void read(FileOutline& file, int threads, const Monitor& monitor, const Visit& visit) const;

 private:
  labelling::Scene assemble(Size picture, std::span<TileRun> runs) const;

  Collection& collection_;
  RowFormat format_;
};

// The pictures and videos among, or under, the paths; with none, those of the collection. In a
// folder, those are the files with a known extension and any other that is indexed, but not what
// quadrat itself wrote. Warns of what it cannot look at.
std::vector<std::filesystem::path> media_files(Collection& collection,
                                               std::span<const std::filesystem::path> paths,
                                               const Monitor& monitor);

}  // namespace quadrat::semantic
