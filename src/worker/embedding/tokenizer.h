#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string_view>
#include <vector>

namespace quadrat::embedding {

// Text to the ids that a model was trained on.
class Tokenizer {
 public:
  struct Tokens {
    std::vector<std::int64_t> ids;
    std::vector<std::int64_t> mask;  // 0 for padding that the network should not attend to
  };

  virtual ~Tokenizer() = default;

  // Cut or padded to `length`; 0 leaves that to the model's custom. `text` must be UTF-8.
  virtual Tokens encode(std::string_view text, int length) const = 0;
};

// SigLIP's or CLIP's, going by the files in the folder. Throws Error if it holds neither.
std::unique_ptr<Tokenizer> open_tokenizer(const std::filesystem::path& folder);

}  // namespace quadrat::embedding
