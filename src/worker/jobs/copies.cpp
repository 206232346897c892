#include <algorithm>
#include <cmath>

#include "methods/copies/comparison.h"
#include "methods/copies/footage.h"
#include "methods/copies/landmarks.h"
#include "protocol/requests/copies.h"
#include "quadrat/base/error.h"
#include "worker/jobs/items.h"
#include "worker/media/source.h"
#include "worker/video/reader.h"

namespace quadrat::jobs {
namespace {

constexpr int kProbeSide = 160;
constexpr double kClockSlack = 0.05;  // seconds
constexpr double kWidestWindow = 1;

requests::SketchThumbnail::Reply sketch_thumbnail(const requests::SketchThumbnail& request,
                                                  const Monitor&) {
  return {pack(copies::sketch_of(media::decode_jpeg(request.thumbnail))).get_binary()};
}

requests::CompareThumbnails::Reply compare_thumbnails(const requests::CompareThumbnails& request,
                                                      const Monitor&) {
  const Image first = media::decode_jpeg(request.first);
  const Image second = media::decode_jpeg(request.second);
  const auto map = copies::place_copy(first, second, request.guess);
  return {map, map && (copies::is_page_like(first) || copies::is_page_like(second))};
}

bool compare_pictures(const requests::ComparePictures& request, const Monitor& monitor) {
  const auto read = [&](const std::filesystem::path& path) {
    return media::open_picture(path, request.settings,
                               {.on_progress = [&](double) { monitor.check(); }})
        ->overview(copies::kCloseSide);
  };
  return copies::agree_up_close(read(request.path), read(request.other_path), request.map);
}

Image small_image(const video::Picture& picture) {
  return picture.image(fit_within(picture.size(), kProbeSide));
}

// A change of frame rate moves a frame by up to one interval of the slower video.
copies::Probe probe(video::Reader& slower, video::Reader& faster, double time) {
  slower.seek(time);
  const auto frame = slower.next();
  if (!frame) throw Error("has no frame at {:.3f} s", time);
  const double window = std::min(kWidestWindow, slower.frame_interval() + kClockSlack);
  faster.seek(std::clamp(frame->time - window, 0.0, time));
  std::multimap<double, Image> by_nearness;
  while (const auto other = faster.next()) {
    if (other->time > frame->time + window) break;
    by_nearness.emplace(std::abs(other->time - frame->time), small_image(*other));
  }
  copies::Probe result{small_image(*frame), {}};
  for (auto& [nearness, image] : by_nearness) result.others.push_back(std::move(image));
  return result;
}

bool compare_videos(const requests::CompareVideos& request, const Monitor& monitor) {
  video::Reader first(request.path);
  video::Reader second(request.other_path);
  const bool first_is_slower = first.frame_interval() >= second.frame_interval();
  return copies::is_same_footage(request.times, [&](double time) {
    monitor.check();
    return first_is_slower ? probe(first, second, time) : probe(second, first, time);
  });
}

const Registration kJobs(sketch_thumbnail, compare_thumbnails, compare_pictures, compare_videos);

}  // namespace
}  // namespace quadrat::jobs
