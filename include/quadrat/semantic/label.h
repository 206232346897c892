#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/labelling/labels.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

// What is known of a file apart from its tiles.
struct FileOutline {
  double ground_size() const { return info.footprint ? info.footprint->ground_size : 0; }
  Address address(std::size_t frame) const;

  std::filesystem::path path;
  std::int64_t content = 0;  // its id, if the collection holds it
  std::string hash;          // likewise
  MediaInfo info;
  std::vector<Frame> frames;  // times only
};

struct LabelledFile {
  FileOutline outline;
  std::vector<labelling::Layout> layouts;  // one for each frame
  std::string failure;                     // why there are none
};

using VisitLabelled = std::function<void(const LabelledFile&)>;

// Labels files, indexed or not, and visits them in order. The current labeller's labels of indexed
// files are stored, and not computed again.
void label_files(Collection& collection, const StoredLabeller& labeller,
                 std::span<const std::filesystem::path> paths, labelling::Context context,
                 const Monitor& monitor, const VisitLabelled& visit);

// The same in full context, but stores nothing.
void peek_labels(Collection& collection, const StoredLabeller& labeller,
                 std::span<const std::filesystem::path> paths, const Monitor& monitor,
                 const VisitLabelled& visit);

// One path for each indexed content whose labels by this labeller are not stored.
std::vector<std::filesystem::path> unlabelled_files(Collection& collection,
                                                    const StoredLabeller& labeller);

// Stores the current labeller's labels of those files. Does nothing if there is no labeller.
void label_new_files(Collection& collection, const Monitor& monitor);

// The same if it takes no more than about a second; else does nothing.
void label_new_files_if_quick(Collection& collection, const Monitor& monitor);

}  // namespace quadrat::semantic
