// Describing and showing pictures, moments of video and parts of either.

#include "quadrat/extract/tiles.h"
#include "quadrat/jobs/items.h"

namespace quadrat::jobs {
namespace {

constexpr std::size_t kMaxRenderedPixels = 100'000'000;
constexpr int kQuality = 88;

// {path, settings, threads} → parts {frame} | {tiles} | {progress}; the file's MediaInfo.
Json describe(const Json& request, const Send& send) {
  const extract::Sink sink{[&](const Frame& frame) { send({{"frame", frame}}); },
                           [&](const TileRun& tiles) { send({{"tiles", tiles}}); },
                           [&](double fraction) { send({{"progress", fraction}}); }};
  return extract::describe_file(request.at("path").get<std::string>(), settings_of(request),
                                request.value("threads", 1), sink);
}

// {item, settings, tile = true} → {frame, tile: {extractor id: vector}, info}.
Json describe_region(const Json& request, const Send& send) {
  const ExtractSettings settings = settings_of(request);
  const auto [source, region] = open_item(request.at("item"), settings, send);
  Json result{{"frame", extract::describe_crop(*source, region, settings)},
              {"tile", Json::object()}};
  if (request.value("tile", true)) {
    const auto vectors = extract::describe_as_tile(*source, region, settings);
    if (vectors.empty() && region != source->whole()) throw UsageError("the region holds no data");
    for (const auto& [id, vector] : vectors) result["tile"][id] = pack(vector);
  }
  result["info"] = source->info();
  return result;
}

// {item, settings, size = the region's, enlarge = false, format = "jpeg"} → {image, size, info}.
Json render(const Json& request, const Send& send) {
  const auto [source, region] = open_item(request.at("item"), settings_of(request), send);
  Size out = media::scale_to_fit(region.size(), request.value("size", region.size()));
  if (out.area() > region.size().area() && !request.value("enlarge", false)) out = region.size();
  if (out.area() > kMaxRenderedPixels) {
    throw UsageError("{} × {} pixels is too large to render: the limit is {} megapixels", out.width,
                     out.height, kMaxRenderedPixels / 1'000'000);
  }
  const Image image = source->read(region, out);
  const bool is_png = request.value("format", "jpeg") == "png";
  return {{"image",
           Json::binary(is_png ? media::encode_png(image) : media::encode_jpeg(image, kQuality))},
          {"size", out},
          {"info", source->info()}};
}

const Registration kJobs({{"describe", describe},
                          {"describe_region", naming_item<describe_region>},
                          {"render", naming_item<render>}});

}  // namespace
}  // namespace quadrat::jobs
