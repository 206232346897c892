#pragma once

#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

#include "base/files.h"

namespace quadrat::embedding {

// A SentencePiece model. The library takes over 0.1 s to load 256,000 pieces, so for each text it
// is given only those that the text contains. Errors name the file. Thread-safe.
class Pieces {
 public:
  explicit Pieces(const std::filesystem::path& path);

  std::vector<int> encode(std::string_view text) const;

  // Negative if the model has no such token.
  int end() const;
  int padding() const;

 private:
  struct Subset;
  std::unique_ptr<const Subset> subset_for(std::string_view normal_text) const;

  std::filesystem::path path_;
  MappedFile file_;
  std::shared_ptr<const Subset> fixed_;  // the pieces that every text gets
};

}  // namespace quadrat::embedding
