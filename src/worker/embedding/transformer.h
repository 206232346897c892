#pragma once

// Builds a transformer's graph from a checkpoint of the transformers package. Tokens have the shape
// [1, count, width]. Layers are named as a Linear is.

#include <string>

#include "worker/embedding/linear.h"
#include "worker/embedding/tower.h"

namespace quadrat::embedding {

// Within one block of an encoder.
struct BlockNames {
  const char* norms[2];
  const char* query;
  const char* key;
  const char* value;
  const char* mixer;
  const char* gains[2];  // null if there are none
};

struct Transformer {
  const Checkpoint& checkpoint;
  Tower tower;
  Graph graph;

  Value stored(const std::string& name, const Shape& shape);

  // Adds the input `pixel_values`, and gives the map [1, width, rows, columns] of its patches.
  Value embed_patches(Size picture, const std::string& layer, bool has_bias = true);
  Value as_tokens(const Value& map);

  // The rows of a vocabulary that `ids` name. The others are never read.
  Value embed_words(const Value& ids, const std::string& layer);

  // One token, still in a sequence; -1 is the last.
  Value token(const Value& x, std::int64_t position);

  Value norm(const Value& x, const std::string& layer);
  Value linear(const Value& x, const Linear& spec);
  Value attention(const Value& queries, const Value& keys, const Value& values);
  Value mlp(const Value& x, const std::string& prefix, const std::string& gains = "");

  // Attends, then expands, normalising before each.
  Value block(const Value& x, const std::string& prefix, const BlockNames& names);

  // The blocks `prefix`0, `prefix`1 and so on.
  Value encoder(Value x, const std::string& prefix, const BlockNames& names);

  // Makes an output of a sequence of one token.
  void output_embedding(const std::string& name, const Value& x, std::int64_t width);
};

}  // namespace quadrat::embedding
