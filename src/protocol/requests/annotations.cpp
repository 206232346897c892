#include "protocol/requests/annotations.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(Truth, size, labels, present)
QUADRAT_DEFINE_JSON(MaskKey, by_number, by_colour)
QUADRAT_DEFINE_JSON(ReadMask, path, key, tile_size, picture)
QUADRAT_DEFINE_JSON(Feature, name, shape)
QUADRAT_DEFINE_JSON(ReadFeatures, path, field)
QUADRAT_DEFINE_JSON(LabelledShape, shape, label)
QUADRAT_DEFINE_JSON(BurnShapes, path, shapes, tile_size)
QUADRAT_DEFINE_JSON(ReadCsv, path, encoding)

}  // namespace quadrat::requests
