// Describing and showing pictures, moments of video and parts of either.

#include "protocol/requests/pictures.h"
#include "worker/analysers/tiling.h"
#include "worker/jobs/items.h"

namespace quadrat::jobs {
namespace {

constexpr std::size_t kMaxRenderedPixels = 100'000'000;
constexpr int kQuality = 88;

MediaInfo analyse(const requests::Analyse& request, const Monitor& monitor,
                  const Send<requests::Analyse::Part>& send) {
  const analysers::Sink sink{
      [&](Frame frame, PackedMoments moments) { send({std::move(frame), std::move(moments)}); },
      [&](TileRun tiles) { send({.tiles = std::move(tiles)}); },
      [&](double fraction) { monitor.progress("Reading", fraction, 1); },
      [&](Bytes survey) { send({.landmarks = std::move(survey)}); }};
  return analysers::describe_file(request.path, {request.settings, request.analysers},
                                  request.times, request.threads, sink);
}

requests::DescribeRegion::Reply describe_region(const requests::DescribeRegion& request,
                                                const Monitor& monitor) {
  const analysers::Team team(request.settings);
  const auto [source, region] = open_item(request.item, request.settings, monitor);
  requests::DescribeRegion::Reply reply{analysers::describe_crop(*source, region, team)};
  if (request.settings.tiles) {
    reply.as_tile = analysers::describe_as_tile(*source, region, team);
    if (reply.as_tile.empty() && region != source->whole()) {
      throw UsageError("the region holds no data");
    }
  }
  reply.info = source->info();
  return reply;
}

requests::Render::Reply render(const requests::Render& request, const Monitor& monitor) {
  const auto [source, region] = open_item(request.item, request.settings, monitor);
  Size out = media::scale_to_fit(region.size(), request.within.value_or(region.size()));
  if (out.area() > region.size().area()) out = region.size();
  if (out.area() > kMaxRenderedPixels) {
    throw UsageError("{} × {} pixels is too large to render: the limit is {} megapixels", out.width,
                     out.height, kMaxRenderedPixels / 1'000'000);
  }
  const Image image = source->read(region, out);
  return {request.as_png ? media::encode_png(image) : media::encode_jpeg(image, kQuality), out,
          source->info()};
}

const Registration kJobs(analyse, describe_region, render);

}  // namespace
}  // namespace quadrat::jobs
