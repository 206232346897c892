#include "worker/analysers/describe.h"

#include "base/parallel.h"
#include "worker/analysers/describe_video.h"
#include "worker/analysers/extractors.h"
#include "worker/analysers/tiles.h"

namespace quadrat::analysers {
namespace {

constexpr int kThumbnailSide = 256;
constexpr int kThumbnailQuality = 75;

// `fitted(side)` gives the picture within that many pixels.
void describe_look(Size size, const std::function<Image(int)>& fitted,
                   const ExtractSettings& settings, Frame& frame) {
  // Each size is read for itself, so that no vector depends on which other extractors run.
  const Image small = fitted(kThumbnailSide);
  frame.thumbnail = media::encode_jpeg(small, kThumbnailQuality);
  for (const auto& [extractor, side_for, describe] : picture_extractors(settings)) {
    const int side = side_for(size);
    frame.vectors[extractor.id] = side == kThumbnailSide ? describe(small) : describe(fitted(side));
  }
}

// Null if the file may be a video.
std::unique_ptr<media::PixelSource> try_picture(const std::filesystem::path& path,
                                                const ExtractSettings& settings,
                                                const media::OpenOptions& options) {
  try {
    return media::open_picture(path, settings, options);
  } catch (const media::NotAPicture&) {
    return nullptr;
  }
}

}  // namespace

MediaInfo describe_file(const std::filesystem::path& path, const ExtractSettings& settings,
                        int threads, const Sink& sink) {
  // With tiles, they are nearly all the work, and come first where reading takes long.
  const auto on_reading = [&](double fraction) {
    if (sink.on_progress) sink.on_progress(settings.tiles ? 1 : fraction);
  };
  const auto source = try_picture(path, settings, {thread_count(threads), on_reading});
  if (!source) return describe_video(path, settings, threads, sink);
  describe_frame(*source, {}, 0, settings, threads, sink);
  return source->info();
}

void describe_frame(media::PixelSource& source, Frame times, int ordinal,
                    const ExtractSettings& settings, int threads, const Sink& sink) {
  // Either way the picture is decoded once: a small one is kept from its overview, and a large
  // one's overview is made on the way through its tiles.
  const bool is_large = source.info().size.area() > media::kWindowPixels;
  if (settings.tiles && is_large) describe_tiles(source, ordinal, settings, threads, sink);
  describe_look(
      source.info().size, [&](int side) { return source.overview(side); }, settings, times);
  if (sink.on_frame) sink.on_frame(std::move(times));
  if (settings.tiles && !is_large) describe_tiles(source, ordinal, settings, threads, sink);
}

Frame describe_crop(media::PixelSource& source, const Region& region,
                    const ExtractSettings& settings) {
  const auto fitted = [&](int side) {
    return region == source.whole() ? source.overview(side)
                                    : source.read(region, fit_within(region.size(), side));
  };
  Frame frame;
  describe_look(region.size(), fitted, settings, frame);
  return frame;
}

std::unique_ptr<media::PixelSource> open_item(const Address& item, const ExtractSettings& settings,
                                              const media::OpenOptions& options) {
  auto picture = try_picture(item.path, settings, options);
  return picture ? std::move(picture)
                 : open_video_frame(item.path, item.time.value_or(0), settings, options);
}

Region region_of(const Address& item, Size picture) {
  const Region whole{0, 0, picture.width, picture.height};
  const Region region = intersection(item.region.value_or(whole), whole);
  if (region.empty()) {
    throw UsageError("the region lies outside the picture, which is {} × {} pixels", picture.width,
                     picture.height);
  }
  return region;
}

}  // namespace quadrat::analysers
