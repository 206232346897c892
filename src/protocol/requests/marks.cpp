#include "protocol/requests/marks.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(DescribeMark::Reply, info, picture, runs)
QUADRAT_DEFINE_JSON(DescribeMark, item, settings)
QUADRAT_DEFINE_JSON(TurnRegions, path, settings, regions)

}  // namespace quadrat::requests
