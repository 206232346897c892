#include "protocol/requests/copies.h"

namespace quadrat::copies {

QUADRAT_DEFINE_JSON(Affine, xx, xy, x0, yx, yy, y0)

}  // namespace quadrat::copies

namespace quadrat::requests {

QUADRAT_DEFINE_JSON(SketchThumbnail::Reply, landmarks)
QUADRAT_DEFINE_JSON(SketchThumbnail, path, thumbnail)
QUADRAT_DEFINE_JSON(CompareThumbnails::Reply, map, page_like)
QUADRAT_DEFINE_JSON(CompareThumbnails, path, first, second, guess)
QUADRAT_DEFINE_JSON(ComparePictures, path, other_path, map, settings)
QUADRAT_DEFINE_JSON(CompareVideos, path, other_path, times)

}  // namespace quadrat::requests
