#include "operations/browse/preview.h"

#include <algorithm>
#include <cmath>

#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"
#include "records/json.h"
#include "storage/catalog/files.h"

namespace quadrat {

Bytes preview(Collection& collection, const Address& item, const Monitor& monitor) {
  collection.require_exists();
  if (const Session session = collection.read();
      const auto file = catalog::find_file(session.database(), item.path.string())) {
    Bytes stored = stored_thumbnail(session.database(), file->content, item);
    if (!stored.empty()) return stored;
  }
  return render_item(collection, item, kPreviewSide, monitor).jpeg;
}

Bytes stored_thumbnail(catalog::Database& database, catalog::ContentId content,
                       const Address& part) {
  if (part.region) return {};
  if (!part.time) return catalog::read_thumbnail(database, content, part.page.value_or(1) - 1);
  const auto frames = catalog::read_frame_times(database, content);
  const int frame = frames_at(frames, part).first;
  if (frames.empty()) return {};
  const auto is_at_hand = [](const catalog::File& file) {
    std::error_code ignored;
    return std::filesystem::exists(file.path, ignored);
  };
  if (std::abs(frames[frame].time - *part.time) > kTimeTolerance &&
      std::ranges::any_of(catalog::files_with_content(database, content), is_at_hand)) {
    return {};
  }
  return catalog::read_thumbnail(database, content, frame);
}

Rendering render_item(Collection& collection, const Address& item, int side,
                      const Monitor& monitor) {
  auto reply = collection.workers().call(
      requests::Render{item, collection.settings().extract, Size{side, side}}, monitor);
  return {std::move(reply.image), std::move(reply.info)};
}

}  // namespace quadrat
