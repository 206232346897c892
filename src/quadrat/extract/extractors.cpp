#include "quadrat/extract/extractors.h"

#include "quadrat/features/features.h"

namespace quadrat::extract {

std::vector<PictureExtractor> picture_extractors(const ExtractSettings& /*settings*/) {
  return {{features::picture_extractor(), features::kWorkingSide, features::describe_picture}};
}

std::vector<TileExtractor> tile_extractors(const ExtractSettings& settings) {
  return {{features::tile_extractor(settings.tile_size), features::describe_tile}};
}

}  // namespace quadrat::extract
