#include "records/band_settings.h"

#include <fmt/ranges.h>

namespace quadrat {

std::string band_settings(const ExtractSettings& settings) {
  return fmt::format("bands={} range={}", settings.bands, settings.range);
}

}  // namespace quadrat
