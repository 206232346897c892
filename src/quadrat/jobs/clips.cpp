#include "quadrat/base/address.h"
#include "quadrat/base/error.h"
#include "quadrat/jobs/items.h"
#include "quadrat/video/clip.h"

namespace quadrat::jobs {
namespace {

// {item, out, settings, max_side = the video's, threads} → parts {progress}; {size, duration,
// has_sound}. An item without a range runs to the end of its video. `out` is replaced if it exists.
Json export_clip(const Json& request, const Send& send) {
  const Address item = parse_address(request.at("item").get<std::string>());
  if (extract::open_item({item.path}, {})->info().kind != Kind::video) {
    throw UsageError("is a picture, so it gives no clip");
  }
  video::ClipOptions options{.start = item.time.value_or(0),
                             .max_side = request.value("max_side", 0),
                             .threads = request.value("threads", 1),
                             .range = settings_of(request).range};
  if (item.end) options.end = *item.end;
  options.on_progress = [&](double done, double total) { send({{"progress", done / total}}); };
  const video::Clip clip =
      video::export_clip(item.path, request.at("out").get<std::string>(), options);
  return {{"size", clip.size}, {"duration", clip.duration}, {"has_sound", clip.has_sound}};
}

const Registration kJobs({{"export_clip", naming_item<export_clip>}});

}  // namespace
}  // namespace quadrat::jobs
