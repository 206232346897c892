#include "operations/pipeline/idle_options.h"

#include "operations/pipeline/remembered.h"
#include "storage/catalog/files.h"

namespace quadrat {

void warn_of_idle_options(catalog::Database& database, const IndexOptions& options,
                          const std::set<std::string>& used_excludes, const Monitor& monitor) {
  const auto is_set = [](const auto& values) { return values && !values->empty(); };
  if (is_set(options.bands) && !catalog::has_measurement(database, &MediaInfo::takes_bands)) {
    monitor.warn(
        "the choice of bands applies to no file: none holds several bands of measurements");
  }
  if (is_set(options.range) && !catalog::has_measurement(database, &MediaInfo::takes_range)) {
    monitor.warn("the range applies to no file: none holds measurements");
  }
  const bool asks_for_tiles = options.tiles.value_or(options.tile_size.has_value());
  if (asks_for_tiles && !catalog::has_tiles(database)) {
    monitor.warn("there are no tiles: no file is as large as one, and has data there");
  }
  if (options.tile_size && !asks_for_tiles) monitor.warn("the tile size applies only with tiles");
  for (const std::string& glob : options.exclude) {
    if (used_excludes.contains(normal_glob(glob))) continue;
    monitor.warn(fmt::format("the exclusion '{}' matches no file or folder so far", glob));
  }
}

}  // namespace quadrat
