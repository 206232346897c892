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
// The loss of marks, of another root or of much of the collection is first announced to the
// monitor. Throws, forgetting nothing, if the collection knows nothing under one of the paths.
ForgetReport forget(Collection& collection, const std::vector<std::filesystem::path>& paths,
                    const Monitor& monitor = {});

// Undoes naming these paths to index(). The files that another root covers stay, and so does every
// mark. Throws UsageError, changing nothing, if a path is not a root.
ForgetReport drop_roots(Collection& collection, const std::vector<std::filesystem::path>& paths,
                        const Monitor& monitor = {});

}  // namespace quadrat
