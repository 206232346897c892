#pragma once

// How much of what was taught once, as in a backup, a collection has today.

#include <span>
#include <string>
#include <vector>

#include "base/json.h"
#include "quadrat/base/address.h"

namespace quadrat {

// What a mark of either kind says.
struct Verdict {
  std::string owner;  // the name of its search; empty for a class, since a tile has only one
  std::string hash;
  Address address;
  std::string says;  // the name of its class, or its relevance
  // Where its content is now. Another content at this path is the same picture, edited.
  std::filesystem::path present_path = address.path;
};

enum class Standing { kept, contradicted, missing };

// Of each earlier verdict. Files may have been moved or edited in between. A later verdict answers
// for only one, since identical files have marks of their own.
std::vector<Standing> standings_of(std::span<const Verdict> earlier,
                                   std::span<const Verdict> later);

// Whether a stored query has all the words, layouts and shares of an earlier one.
bool covers(const Json& later, const Json& earlier);

}  // namespace quadrat
