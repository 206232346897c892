#include "worker/analysers/describe.h"

#include <algorithm>

#include "base/parallel.h"
#include "records/frame_times.h"
#include "worker/analysers/describe_video.h"
#include "worker/analysers/tiling.h"
#include "worker/media/pages.h"
#include "worker/video/animation.h"

namespace quadrat::analysers {
namespace {

constexpr int kThumbnailSide = 256;
constexpr int kThumbnailQuality = 75;

// Each size is read for itself, so that no vector depends on which other analysers run.
void describe_view(const View& view, const Team& team, Frame& frame) {
  const Image small = team.looks ? view.fitted(kThumbnailSide) : Image();
  if (team.looks) frame.thumbnail = media::encode_jpeg(small, kThumbnailQuality);
  const auto fitted = [&](int side) {
    return team.looks && side == kThumbnailSide ? small : view.fitted(side);
  };
  for (const auto& [id, analyser] : team.of_frames) {
    frame.vectors[id] = analyser.describe({view.size, fitted}, team.settings);
  }
}

// Null if the file is an animation, or may be a video.
std::unique_ptr<media::PixelSource> try_picture(const std::filesystem::path& path,
                                                const ExtractSettings& settings,
                                                const media::OpenOptions& options) {
  if (video::is_animation(path)) return nullptr;
  try {
    return media::open_picture(path, settings, options);
  } catch (const media::NotAPicture&) {
    return nullptr;
  }
}

void add_page(MediaInfo& file, const MediaInfo& page) {
  file.pages.push_back({page.size, page.footprint});
  if (file.rendering.empty()) file.rendering = page.rendering;
  file.bands = std::max(file.bands, page.bands);
}

MediaInfo describe_pages(const std::filesystem::path& path, const Team& team, int threads,
                         const Sink& sink) {
  constexpr std::size_t kMostWarnings = 20;
  const media::TiffPages pages(path);
  MediaInfo file;
  std::vector<std::string> warnings = pages.warnings();
  for (int frame = 0; frame < pages.count(); ++frame) {
    const auto report = [&](double fraction = 0) {
      sink.on_progress((frame + fraction) / pages.count());
    };
    const auto of_page = [&](std::string_view text) {
      return fmt::format("page {}: {}", frame + 1, text);
    };
    report();
    try {
      const auto page =
          pages.open(frame + 1, team.settings, {thread_count(threads), [&](double) { report(); }});
      sink.on_frame(describe_frame(*page, {}, frame, team, threads,
                                   {{}, sink.on_tiles, report, sink.on_landmarks}),
                    {});
      if (frame == 0) file = page->info();
      add_page(file, page->info());
      for (const std::string& warning : page->info().warnings) {
        if (warnings.size() < kMostWarnings) warnings.push_back(of_page(warning));
      }
    } catch (const SystemError&) {
      throw;  // no fault of the page's, and so worth another try
    } catch (const Error& error) {
      throw Error("{}", of_page(error.what()));
    }
  }
  file.warnings = std::move(warnings);
  return file;
}

}  // namespace

MediaInfo describe_file(const std::filesystem::path& path, const Team& team,
                        std::span<const double> times, int threads, const Sink& sink) {
  // Tiles are nearly all the work, and come first where reading takes long.
  const auto on_reading = [&](double fraction) {
    sink.on_progress(team.of_tiles.empty() ? fraction : 1);
  };
  const auto source = try_picture(path, team.settings, {thread_count(threads), on_reading});
  if (!source) {
    return team.looks ? describe_video(path, team, threads, sink)
                      : describe_key_frames(path, team, times, threads, sink);
  }
  if (!source->info().pages.empty()) return describe_pages(path, team, threads, sink);
  sink.on_frame(describe_frame(*source, {}, 0, team, threads, sink), {});
  return source->info();
}

Frame describe_frame(media::PixelSource& source, Frame times, int ordinal, const Team& team,
                     int threads, const Sink& sink) {
  // Either way the picture is decoded once: a small one is kept from its overview, and a large
  // one's overview is made on the way through its tiles.
  const Size size = source.info().size;
  const bool is_large = size.area() > media::kWindowPixels;
  if (is_large) describe_tiles(source, ordinal, team, threads, sink);
  const View view{size, [&](int side) { return source.overview(side); }};
  describe_view(view, team, times);
  if (team.of_landmarks) sink.on_landmarks(team.of_landmarks->survey(view));
  if (!is_large) describe_tiles(source, ordinal, team, threads, sink);
  return times;
}

Vectors describe_crop(media::PixelSource& source, const Region& region, const Team& team) {
  const auto fitted = [&](int side) {
    return region == source.whole() ? source.overview(side)
                                    : source.read(region, fit_within(region.size(), side));
  };
  Frame frame;
  describe_view({region.size(), fitted}, team, frame);
  return std::move(frame.vectors);
}

std::unique_ptr<media::PixelSource> open_item(const Address& item, const ExtractSettings& settings,
                                              media::OpenOptions options) {
  options.page = item.page.value_or(1);
  if (auto picture = try_picture(item.path, settings, options)) return picture;
  auto frame = open_video_frame(item.path, item.time.value_or(0), settings, options);
  check_times(item, frame->info());
  return frame;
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
