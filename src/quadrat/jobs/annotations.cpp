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

// {path, field} → the class name of each feature.
Json polygon_classes(const Json& request, const Send&) {
  return annotations::polygon_classes(request.at("path").get<std::string>(), request.at("field"));
}

// {path, labels: a byte for each feature, image, tile_size} → a truth.
Json polygon_labels(const Json& request, const Send&) {
  return json_of(annotations::burn_polygons(
      request.at("path").get<std::string>(), request.at("labels").get_binary(),
      request.at("image").get<std::string>(), request.at("tile_size")));
}

// {path} → rows of cells.
Json read_csv(const Json& request, const Send&) {
  return annotations::read_csv(request.at("path").get<std::string>());
}

const Registration kJobs({{"mask_labels", mask_labels},
                          {"polygon_classes", polygon_classes},
                          {"polygon_labels", polygon_labels},
                          {"read_csv", read_csv}});

}  // namespace
}  // namespace quadrat::jobs
