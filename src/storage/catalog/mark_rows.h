#pragma once

// What marks.cpp and class_marks.cpp share: how a mark lies in its table.

#include <string>
#include <vector>

#include "storage/catalog/marks.h"

namespace quadrat::catalog {

// SQL for the files that hold the content of a row of `marks`, with or without further sidecars.
// ',' follows '+'.
inline constexpr const char* kFilesOfMark =
    "contents JOIN files ON files.content = contents.id "
    "WHERE contents.hash >= marks.hash AND contents.hash < marks.hash || ','";

// SQL for the seven columns that address_in() reads after the path.
inline constexpr const char* kPlaceColumns = "page, time, end, x, y, width, height";

// SQL for where a mark's content is now: at its own path, else at a copy's, else where it last was.
std::string present_path();

Address address_in(const Rows& rows, int first_column);

// `owner` is the column `search` or `class`. Returns the mark's id, or 0 if the item has a class.
std::int64_t insert_mark(Database& database, const char* owner, const Value& value,
                         const Mark& mark, std::int64_t made = 0);

}  // namespace quadrat::catalog
