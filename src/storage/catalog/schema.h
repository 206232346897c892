#pragma once

#include "storage/catalog/database.h"

namespace quadrat::catalog {

inline constexpr int kFormatVersion = 2;

// Opens a catalogue, creating it if the file is empty and migrating it if it is of format 1.
// Another program's database, or a catalogue of a newer format, is refused untouched.
// docs/formats.md describes the tables.
std::unique_ptr<Database> open(const std::filesystem::path& path);

}  // namespace quadrat::catalog
