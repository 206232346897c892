#pragma once

// Checkpoints whose picture tower is fetched without their text tower. The hub gives only a hash of
// a whole file, so a part can be checked only if its hash is known beforehand.

#include <cstdint>
#include <optional>
#include <string>

#include "base/json.h"

namespace quadrat::embedding {

// The file kPictureTower is such a checkpoint without the bytes from `text_first` to `text_end`,
// which lie between its header and its picture tower.
struct Split {
  std::string sha256;  // of the whole, as the hub tells it
  std::string whole_hash;
  std::string picture_hash;  // both as content_hash gives them
  std::uint64_t text_first = 0;
  std::uint64_t text_end = 0;
};

QUADRAT_DECLARE_JSON(Split);

// Among those that quadrat knows, and those that `splits.json` among the downloads lists.
std::optional<Split> find_split(std::string Split::* field, const std::string& value);

}  // namespace quadrat::embedding
