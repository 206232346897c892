#pragma once

#include <filesystem>
#include <vector>

#include "quadrat/collection/collection.h"

namespace quadrat {

struct ForgetReport {
  std::size_t files = 0;
  std::size_t marks = 0;
};

// Erases all that the collection holds about the files under the paths: vectors, thumbnails and
// marks, unless a copy elsewhere still has them. The files themselves are not touched.
// Throws, forgetting nothing, if the collection knows nothing under one of the paths.
ForgetReport forget(Collection& collection, const std::vector<std::filesystem::path>& paths,
                    const Monitor& monitor = {});

}  // namespace quadrat
