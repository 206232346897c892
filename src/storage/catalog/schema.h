#pragma once

#include "storage/catalog/database.h"

namespace quadrat::catalog {

inline constexpr int kFormatVersion = 2;

// Opens a catalogue, creating it if the file is empty and migrating it if it is of format 1.
// Another program's database, or a catalogue of a newer format, is refused untouched.
// docs/formats.md describes the tables.
std::unique_ptr<Database> open(const std::filesystem::path& path);

// For a catalogue that cannot be opened so, because nothing can be written beside it. It takes no
// lock and changes no file. Of format 1, only what a person taught is there, migrated in memory.
std::unique_ptr<Database> open_to_rescue(const std::filesystem::path& path);

}  // namespace quadrat::catalog
