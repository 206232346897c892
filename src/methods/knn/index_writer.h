#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "base/files.h"
#include "quadrat/knn/vector_index.h"

namespace quadrat::knn {

// Makes the file that VectorIndex::build and save would, from vectors that come a few at a time.
class IndexWriter {
 public:
  // With `on_disk`, the vectors and their codes wait in temporary files beside `path`, and memory
  // holds under a hundred bytes for each.
  IndexWriter(std::filesystem::path path, std::size_t dim, BuildOptions options, bool on_disk,
              std::size_t expected_count);

  void add(std::span<const float> vectors);
  void finish(const Monitor& monitor) &&;

 private:
  std::filesystem::path path_;
  std::size_t dim_;
  BuildOptions options_;
  std::vector<float> in_memory_;
  std::optional<AtomicFile> on_disk_;  // never committed
};

}  // namespace quadrat::knn
