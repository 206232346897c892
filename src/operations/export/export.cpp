#include "quadrat/search/export.h"

#include <algorithm>

#include "base/text.h"
#include "operations/browse/stretch.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/collection/outputs.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

Exported export_still(Collection& collection, const Address& item, const fs::path& out, bool as_png,
                      std::optional<int> max_side, const Monitor& monitor) {
  requests::Render request{
      .item = item, .settings = collection.settings().extract, .as_png = as_png};
  if (max_side) request.within = Size{*max_side, *max_side};
  const auto [bytes, size, info] = collection.workers().call(request, monitor);
  write_output(collection, out, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
  return {item, size};
}

Exported export_clip(Collection& collection, const Address& item, const fs::path& out,
                     std::optional<int> max_side, const Monitor& monitor) {
  requests::ExportClip::Reply clip;
  write_output(collection, out, [&](const fs::path& temporary) {
    clip = collection.workers().call(
        requests::ExportClip{item, collection.settings().extract, temporary, max_side.value_or(0),
                             collection.threads()},
        monitor);
  });
  return {item, clip.size, clip.duration};
}

}  // namespace

Exported export_item(Collection& collection, const Address& item, const fs::path& out,
                     std::optional<int> max_side, const Monitor& monitor) {
  if (max_side.value_or(1) < 1) throw UsageError("max-side is {}, not a length", *max_side);
  const std::string extension = fold_case(as_utf8(out.extension().string()));
  const auto is_among = [&](std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, extension) != extensions.end();
  };
  check_output(collection, out);
  if (is_among({".jpg", ".jpeg", ".png"})) {
    return export_still(collection, item, out, extension == ".png", max_side, monitor);
  }
  if (is_among({".mp4", ".m4v", ".mov", ".webm"})) {
    return export_clip(collection, stretch_of(collection, item, monitor), out, max_side, monitor);
  }
  throw UsageError(About(out),
                   "the name must end in .jpg or .png for a still, .mp4 or .webm for a clip");
}

}  // namespace quadrat
