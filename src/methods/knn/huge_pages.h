#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace quadrat::knn {

// For memory not yet touched that searches will hop all over. A hint, which the system may ignore.
inline void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 << 20;
  if (std::align(kHugePage, kHugePage, data, bytes)) {
    madvise(data, bytes - bytes % kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace quadrat::knn
