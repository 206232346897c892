#pragma once

#include <cstdint>

#include "quadrat/base/json_fwd.h"
#include "worker/embedding/products.h"

namespace quadrat::embedding {

// What config.json says of one tower.
struct Tower {
  std::int64_t width = 768;
  std::int64_t hidden = 3072;
  std::int64_t layers = 12;
  std::int64_t heads = 12;
  std::int64_t patch = 16;  // of a picture, in pixels
  std::int64_t side = 224;  // of the pictures that it was trained on
  std::int64_t words = 0;   // in the vocabulary
  std::int64_t length = 0;  // of the longest text
  float epsilon = 1e-6F;
  Activation activation = Activation::gelu;
  bool is_causal = false;

  // With what `config` states in place of these. Throws Json::exception or std::domain_error.
  Tower as_in(const Json& config) const;
};

// A size in `config`, which is checked as those of a Tower are.
std::int64_t size_in(const Json& config, const char* key, std::int64_t otherwise);

}  // namespace quadrat::embedding
