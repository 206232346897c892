#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "quadrat/collection/collection.h"

namespace quadrat {

// Throws unless `path` is free, or holds what this collection last wrote there. For failing before
// long work; write_output checks again.
void check_output(Collection& collection, const std::filesystem::path& path);

// The one way to write a file for the user, so that `--sheet *.jpg` cannot cost a photo. `write`
// fills a temporary file with the same extension, which then takes the name whole.
void write_output(Collection& collection, const std::filesystem::path& path,
                  const std::function<void(const std::filesystem::path& temporary)>& write);

void write_output(Collection& collection, const std::filesystem::path& path,
                  std::string_view content);

// Whether the collection wrote the file at this absolute path, and it has not changed since.
bool is_own_output(catalog::Database& database, const std::filesystem::path& path);

}  // namespace quadrat
