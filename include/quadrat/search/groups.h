#pragma once

// An overview of what a collection holds.

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "quadrat/collection/collection.h"
#include "quadrat/search/query.h"

namespace quadrat {

struct Group {
  std::vector<Address> items;    // pictures, pages and key frames, the most typical first
  std::vector<Hit> typical;      // the first few that differ, to show the group by
  std::filesystem::path folder;  // that holds over half of the items; empty if none does
};

// Divides all that passes the filter into groups of like pictures, the largest first. With no
// `count`, into as many as set them apart best. The same pictures always give the same groups.
std::vector<Group> find_groups(Collection& collection, const Filter& filter = {},
                               std::optional<int> count = {}, const Monitor& monitor = {});

// Draws each group as a card of its typical pictures, in the format of the path's extension.
void write_sheet(Collection& collection, std::span<const Group> groups,
                 const std::filesystem::path& path, const Monitor& monitor = {});

}  // namespace quadrat
