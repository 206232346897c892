#include "protocol/requests/pictures.h"
#include "protocol/requests/playback.h"
#include "quadrat/base/address.h"
#include "quadrat/base/error.h"
#include "worker/jobs/items.h"
#include "worker/video/clip.h"
#include "worker/video/playback.h"

namespace quadrat::jobs {
namespace {

requests::ExportClip::Reply export_clip(const requests::ExportClip& request,
                                        const Monitor& monitor) {
  const Address& item = request.item;
  if (analysers::open_item({.path = item.path, .page = item.page}, {})->info().kind !=
      Kind::video) {
    throw UsageError("is a picture, so it gives no clip");
  }
  video::ClipOptions options{.start = item.time.value_or(0),
                             .max_side = request.max_side,
                             .threads = request.threads,
                             .range = request.settings.range};
  if (item.end) options.end = *item.end;
  options.on_progress = [&](double done, double total) {
    monitor.progress("Encoding", done / total, 1);
  };
  const video::Clip clip = video::export_clip(item.path, request.out, options);
  return {clip.size, clip.duration, clip.has_sound};
}

requests::Playback::Reply playback(const requests::Playback& request, const Monitor&) {
  auto [start, type] = video::playback_of(request.path);
  return {start, std::move(type)};
}

const Registration kJobs(export_clip, playback);

}  // namespace
}  // namespace quadrat::jobs
