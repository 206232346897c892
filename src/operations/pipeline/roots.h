#pragma once

// The paths that were given to `index`, as drives come and go and folders move.

#include <filesystem>
#include <set>
#include <string>

#include "storage/catalog/database.h"

namespace quadrat {

using Paths = std::set<std::string, std::less<>>;

// The path itself or the folder nearest above it; empty if it is within none. Walks up the path,
// since `index *.jpg` makes as many roots as there are files.
std::string_view nearest_above(std::string_view path, const Paths& folders);
bool is_within_any(std::string_view path, const Paths& folders);

// The root that a user's path names. Throws unless it exists or has indexed files.
std::string root_named(catalog::Database& database, const std::filesystem::path& path);

// An unmounted drive leaves its mount point missing or empty, which must not pass for deletion.
bool seems_unmounted(catalog::Database& database, const std::string& root);

// Whether the root is gone, or now leads elsewhere through a link.
bool has_left(const std::string& root);

}  // namespace quadrat
