#include "protocol/requests/copies.h"

#include "methods/copies/comparison.h"
#include "methods/copies/outline.h"
#include "methods/copies/placement.h"
#include "methods/copies/sketch.h"
#include "methods/copies/weighing.h"
#include "worker/analysers/describe.h"
#include "worker/inventory/inventory.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

using copies::Balance;
using copies::Merit;

requests::SketchThumbnail::Reply sketch_thumbnail(const requests::SketchThumbnail& request,
                                                  const Monitor&) {
  return {pack(copies::sketch_of(media::decode_jpeg(request.thumbnail))).get_binary()};
}

requests::CompareThumbnails::Reply compare_thumbnails(const requests::CompareThumbnails& request,
                                                      const Monitor&) {
  const Image first = media::decode_jpeg(request.first);
  const Image second = media::decode_jpeg(request.second);
  const auto guess =
      request.guess ? request.guess
                    : copies::guess_placement(copies::sketch_of(first), copies::sketch_of(second));
  const auto map = copies::place_copy(first, second, guess.value_or(copies::Affine{}));
  if (!map) return {};
  return {map, copies::is_page_like(first) || copies::is_page_like(second),
          copies::each_shows_more(first, second, *map)};
}

struct Pages {
  std::unique_ptr<media::PixelSource> first;
  std::unique_ptr<media::PixelSource> second;
};

// `page` counts from 0.
Pages open_pages(const requests::PicturePair& pair, std::size_t page, const Monitor& monitor) {
  const auto open = [&](const std::filesystem::path& path) {
    Address item{.path = path};
    if (page > 0) item.page = static_cast<int>(page) + 1;
    return analysers::open_item(item, pair.settings,
                                {.on_progress = [&monitor](double) { monitor.check(); }});
  };
  monitor.check();
  return {open(pair.path), open(pair.other_path)};
}

bool compare_pictures(const requests::ComparePictures& request, const Monitor& monitor) {
  for (std::size_t page = 0; page < request.maps.size(); ++page) {
    const auto [first, second] = open_pages(request, page, monitor);
    if (!copies::place_up_close(first->overview(copies::kCloseSide),
                                second->overview(copies::kCloseSide), request.maps[page])) {
      return false;
    }
  }
  return true;
}

copies::Picture picture_of(media::PixelSource& source, bool lossless, const Monitor& monitor) {
  const auto read = [&](Region region, Size out) {
    monitor.check();
    return source.read(region, out);
  };
  return {source.info().size, read, lossless};
}

Balance weigh_pictures(const requests::WeighPictures& request, const Monitor& monitor) {
  Pages pages = open_pages(request, 0, monitor);
  // A file that was indexed by its first frame alone has more than was compared.
  for (const MediaInfo& info : {pages.first->info(), pages.second->info()}) {
    if (info.kind == Kind::video || info.pages.size() > request.maps.size()) {
      return Balance::mutual(Merit::unchecked);
    }
  }
  const auto first = inventory::of_picture(request.path, pages.first->info(), monitor);
  const auto second = inventory::of_picture(request.other_path, pages.second->info(), monitor);
  if (!first.is_complete || !second.is_complete) return Balance::mutual(Merit::format);
  Balance balance = copies::weigh(first.holdings, second.holdings);
  for (std::size_t page = 0; page < request.maps.size(); ++page) {
    if (page > 0) {
      pages = open_pages(request, page, monitor);
      // The inventory has the values of the first page only.
      if (pages.first->info().takes_range()) balance.first.insert(Merit::bands);
      if (pages.second->info().takes_range()) balance.second.insert(Merit::bands);
    }
    balance.add(copies::weigh_pictures(picture_of(*pages.first, first.lossless, monitor),
                                       picture_of(*pages.second, second.lossless, monitor),
                                       request.maps[page]));
  }
  return balance;
}

const Registration kJobs(sketch_thumbnail, compare_thumbnails, compare_pictures, weigh_pictures);

}  // namespace
}  // namespace quadrat::jobs
