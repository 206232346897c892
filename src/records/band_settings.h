#pragma once

#include <string>

#include "quadrat/records/record.h"

namespace quadrat {

// What every vector of a measurement depends on besides its extractor: the bands and the range.
std::string band_settings(const ExtractSettings& settings);

}  // namespace quadrat
