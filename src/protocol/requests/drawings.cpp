#include "protocol/requests/drawings.h"

namespace quadrat::labelling {

QUADRAT_DEFINE_JSON(TileClass, name, colour, code)

}  // namespace quadrat::labelling

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(SheetCell, caption, thumbnail, item, mark, parts, outline)
QUADRAT_DEFINE_JSON(DrawSheet, cells, out, settings)
QUADRAT_DEFINE_JSON(DrawLabels, form, item, settings, labels, classes, out)

}  // namespace quadrat::requests
