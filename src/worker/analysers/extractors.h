#pragma once

// The extractors of whole pictures that the settings ask for.

#include <functional>
#include <vector>

#include "quadrat/records/record.h"

namespace quadrat::analysers {

struct PictureExtractor {
  Extractor extractor;
  // It is given the picture fitted within this many pixels, never enlarged.
  std::function<int(Size picture)> side;
  std::function<std::vector<float>(const Image& picture)> describe;
};

std::vector<PictureExtractor> picture_extractors(const ExtractSettings& settings);

}  // namespace quadrat::analysers
