#include "protocol/requests/pictures.h"

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(Analyse::Part, frame, moments, tiles, landmarks)
QUADRAT_DEFINE_JSON(Analyse, path, settings, analysers, times, threads)
QUADRAT_DEFINE_JSON(DescribeRegion::Reply, as_picture, as_tile, info)
QUADRAT_DEFINE_JSON(DescribeRegion, item, settings)
QUADRAT_DEFINE_JSON(Render::Reply, image, size, info)
QUADRAT_DEFINE_JSON(Render, item, settings, within, as_png)
QUADRAT_DEFINE_JSON(ExportClip::Reply, size, duration, has_sound)
QUADRAT_DEFINE_JSON(ExportClip, item, settings, out, max_side, threads)

}  // namespace quadrat::requests
