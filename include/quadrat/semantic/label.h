#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "operations/teaching/scenes.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

struct LabelledFile {
  FileOutline outline;
  std::vector<labelling::Layout> layouts;  // one for each frame
  std::string failure;                     // why there are none
};

// Labels files, indexed or not, and visits them in order. The current labeller's labels of indexed
// files are stored, and not computed again.
void label_files(Collection& collection, const StoredLabeller& labeller,
                 std::span<const std::filesystem::path> paths, labelling::Context context,
                 const Monitor& monitor, const std::function<void(const LabelledFile&)>& visit);

// Gives the current labeller's labels to the indexed files that lack them. Does nothing if the
// collection has no labeller.
void label_new_files(Collection& collection, const Monitor& monitor);

}  // namespace quadrat::semantic
