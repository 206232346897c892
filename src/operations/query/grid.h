#pragma once

// Layouts that people paint: rows of class names, some of which are "don't care".

#include "operations/teaching/classes.h"
#include "operations/teaching/csv.h"

namespace quadrat::semantic {

// For a grid that was typed or saved as text: drops the empty rows, and the empty columns at its
// right, that stray separators leave. Throws UsageError if they could as well be "don't care".
Cells without_padding(Cells grid);

// Throws UsageError, naming the row and column, unless the grid is whole and its classes known.
labelling::Layout painted_layout(const Cells& grid, const Classes& classes);

}  // namespace quadrat::semantic
