#include <algorithm>
#include <cmath>

#include "quadrat/base/error.h"
#include "quadrat/copies/comparison.h"
#include "quadrat/copies/footage.h"
#include "quadrat/copies/landmarks.h"
#include "quadrat/jobs/items.h"
#include "quadrat/media/source.h"
#include "quadrat/video/reader.h"

namespace quadrat::jobs {
namespace {

constexpr int kProbeSide = 160;
constexpr double kClockSlack = 0.05;  // seconds
constexpr double kWidestWindow = 1;

// {thumbnail} → the bytes of its copies::Sketch.
Json sketch(const Json& request, const Send& /*send*/) {
  return pack(copies::sketch_of(media::decode_jpeg(request.at("thumbnail").get_binary())));
}

// {first, second: thumbnails; guess: the bytes of a copies::Affine} → null unless they are copies,
// else {map: likewise, page_like}.
Json compare_thumbnails(const Json& request, const Send& /*send*/) {
  const Image first = media::decode_jpeg(request.at("first").get_binary());
  const Image second = media::decode_jpeg(request.at("second").get_binary());
  const auto map =
      copies::place_copy(first, second, unpack<copies::Affine>(request.at("guess")).at(0));
  if (!map) return {};
  return {{"map", pack(std::vector{*map})},
          {"page_like", copies::is_page_like(first) || copies::is_page_like(second)}};
}

// {path, other_path, map, settings} → parts {}; whether the pictures are copies up close too.
Json compare_pictures(const Json& request, const Send& send) {
  const auto read = [&](const char* key) {
    return media::open_picture(request.at(key).get<std::string>(), settings_of(request),
                               {.on_progress = [&](double) { send(Json::object()); }})
        ->overview(copies::kCloseSide);
  };
  return copies::agree_up_close(read("path"), read("other_path"),
                                unpack<copies::Affine>(request.at("map")).at(0));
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

// {path, other_path, times} → parts {}; whether the videos are copies.
Json compare_videos(const Json& request, const Send& send) {
  video::Reader first(request.at("path").get<std::string>());
  video::Reader second(request.at("other_path").get<std::string>());
  const bool first_is_slower = first.frame_interval() >= second.frame_interval();
  return copies::is_same_footage(request.at("times").get<std::vector<double>>(), [&](double time) {
    send(Json::object());
    return first_is_slower ? probe(first, second, time) : probe(second, first, time);
  });
}

const Registration kJobs({{"sketch", sketch},
                          {"compare_thumbnails", compare_thumbnails},
                          {"compare_pictures", compare_pictures},
                          {"compare_videos", compare_videos}});

}  // namespace
}  // namespace quadrat::jobs
