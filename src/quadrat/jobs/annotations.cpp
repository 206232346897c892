// Reading masks, polygons and tables. A truth is {size, labels: a byte for each cell, 255 for
// none}.

#include "quadrat/annotations/annotations.h"
#include "quadrat/jobs/job.h"

namespace quadrat::jobs {
namespace {

Json json_of(const annotations::Truth& truth) {
  return {{"size", truth.size}, {"labels", pack(truth.labels)}};
}

// {path, tile_size, key: [{colour | number, label}]} → a truth.
Json mask_labels(const Json& request, const Send& send) {
  annotations::MaskKey key;
  for (const Json& entry : request.at("key")) {
    if (entry.contains("colour")) key.by_colour[entry["colour"]] = entry.at("label");
    if (entry.contains("number")) key.by_number[entry["number"]] = entry.at("label");
  }
  const Monitor alive{
      .on_progress = [&](auto, double done, double total) { send({{"progress", done / total}}); }};
  return json_of(annotations::read_mask(request.at("path").get<std::string>(), key,
                                        request.at("tile_size"), alive));
}

// {path, field} → [{name, shape}].
Json read_features(const Json& request, const Send&) {
  Json features = Json::array();
  for (const auto& [name, shape] :
       annotations::read_features(request.at("path").get<std::string>(), request.at("field"))) {
    features.push_back({{"name", name}, {"shape", pack(shape)}});
  }
  return features;
}

// {shapes: [{shape, label}], image, tile_size} → a truth.
Json shape_labels(const Json& request, const Send&) {
  std::vector<annotations::LabelledShape> shapes;
  for (const Json& each : request.at("shapes")) {
    shapes.push_back({each.at("shape").get_binary(), each.at("label")});
  }
  return json_of(annotations::burn_shapes(shapes, request.at("image").get<std::string>(),
                                          request.at("tile_size")));
}

// {path, encoding} → rows of cells.
Json read_csv(const Json& request, const Send&) {
  return annotations::read_csv(request.at("path").get<std::string>(), request.at("encoding"));
}

const Registration kJobs({{"mask_labels", mask_labels},
                          {"read_features", read_features},
                          {"shape_labels", shape_labels},
                          {"read_csv", read_csv}});

}  // namespace
}  // namespace quadrat::jobs
