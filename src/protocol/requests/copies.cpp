#include "protocol/requests/copies.h"

namespace quadrat::landmarks {

QUADRAT_DEFINE_JSON(Affine, xx, xy, x0, yx, yy, y0)

}  // namespace quadrat::landmarks

namespace quadrat::copies {

QUADRAT_DEFINE_JSON(Balance, first, second)

}  // namespace quadrat::copies

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(SketchThumbnail::Reply, landmarks)
QUADRAT_DEFINE_JSON(SketchThumbnail, path, thumbnail)
QUADRAT_DEFINE_JSON(CompareThumbnails::Reply, map, page_like, each_shows_more)
QUADRAT_DEFINE_JSON(CompareThumbnails, path, first, second, guess)
QUADRAT_DEFINE_JSON(PicturePair, path, other_path, maps, settings)
QUADRAT_DEFINE_JSON(VideoPair, path, other_path, duration, other_duration)
QUADRAT_DEFINE_JSON(CompareVideos::Reply, map)
QUADRAT_DEFINE_JSON(CompareVideos, videos, times)
QUADRAT_DEFINE_JSON(WeighVideos, videos, map)

}  // namespace quadrat::requests
