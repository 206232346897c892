#include "protocol/requests/playback.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(Playback::Reply, start, type)
QUADRAT_DEFINE_JSON(Playback, path)

}  // namespace quadrat::requests
