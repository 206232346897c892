#include "quadrat/search/preview.h"

#include <cmath>

#include "quadrat/base/json.h"
#include "quadrat/catalog/settings.h"
#include "quadrat/search/items.h"

namespace quadrat {
namespace {

constexpr Size kRenderedSize{256, 256};

Bytes stored_thumbnail(catalog::Database& database, const Address& item) {
  const auto file = catalog::find_file(database, item.path.string());
  if (!file || item.region) return {};
  const auto frames = catalog::read_frame_times(database, file->content);
  const int frame = frames_at(frames, item).first;
  if (item.time && (frames.empty() || std::abs(frames[frame].time - *item.time) > kTimeTolerance)) {
    return {};
  }
  return catalog::read_thumbnail(database, file->content, frame);
}

}  // namespace

Bytes preview(Collection& collection, const Address& item, const Monitor& monitor) {
  collection.require_exists();
  if (Bytes stored = stored_thumbnail(collection.read().database(), item); !stored.empty()) {
    return stored;
  }
  const Json request{{"item", to_string(item)},
                     {"size", kRenderedSize},
                     {"settings", catalog::read_settings(collection.read().database()).extract}};
  return unpack<std::uint8_t>(collection.workers().call("render", request, monitor).at("image"));
}

}  // namespace quadrat
