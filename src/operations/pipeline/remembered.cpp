#include "operations/pipeline/remembered.h"

#include <algorithm>
#include <set>

#include "base/files.h"

namespace quadrat {

std::string normal_glob(std::string glob) {
  if (glob.starts_with('/') || glob.starts_with("~/") || glob.starts_with("../")) {
    return absolute_path(glob);
  }
  if (glob.starts_with("./")) glob.erase(0, 2);
  while (glob.size() > 1 && glob.ends_with('/')) glob.pop_back();
  return glob;
}

catalog::Settings with_options(catalog::Settings settings, const IndexOptions& options) {
  ExtractSettings& extract = settings.extract;
  extract.tiles = options.tiles.value_or(extract.tiles || options.tile_size);
  extract.tile_size = options.tile_size.value_or(extract.tile_size);
  extract.bands = options.bands.value_or(extract.bands);
  extract.range = options.range.value_or(extract.range);
  if (extract.bands.size() == 2 || extract.bands.size() > 3 ||
      std::ranges::any_of(extract.bands, [](int band) { return band < 1; })) {
    throw UsageError(About("bands"),
                     "give one band, or three for red, green and blue, counting from 1");
  }
  if (!extract.range.empty() &&
      (extract.range.size() != 2 || extract.range[0] >= extract.range[1])) {
    throw UsageError(About("range"), "give the value for black, then a higher one for white");
  }

  settings.shard = options.shard.value_or(settings.shard);
  if (settings.shard.number < 1 || settings.shard.number > settings.shard.count) {
    throw UsageError(About("shard"), "give its number from 1, then how many there are, as in 3/16");
  }

  std::set<std::string> excludes(settings.excludes.begin(), settings.excludes.end());
  for (const std::string& glob : options.exclude) excludes.insert(normal_glob(glob));
  for (const std::string& glob : options.unexclude) excludes.erase(normal_glob(glob));
  settings.excludes.assign(excludes.begin(), excludes.end());
  return settings;
}

}  // namespace quadrat
