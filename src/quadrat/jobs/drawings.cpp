// Pictures that quadrat makes. Each job writes to the path `out`, whose extension gives the format.

#include "quadrat/jobs/items.h"
#include "quadrat/render/labels.h"
#include "quadrat/render/sheet.h"

namespace quadrat::jobs {
namespace {

render::Mark mark_of(const Json& cell) {
  const std::string name = cell.value("mark", "");
  if (name == "example") return render::Mark::example;
  if (name == "like") return render::Mark::like;
  return name == "unlike" ? render::Mark::unlike : render::Mark::none;
}

Image picture_of(const Json& cell, int side, const ExtractSettings& settings, const Send& send) {
  const auto thumbnail = cell.find("thumbnail");
  if (thumbnail != cell.end() && thumbnail->is_binary() && !thumbnail->get_binary().empty()) {
    return media::decode_jpeg(thumbnail->get_binary());
  }
  if (!cell.contains("item")) return {};
  const auto [source, region] = open_item(cell["item"], settings, send);
  return source->read(region, fit_within(region.size(), side));
}

// {cells: [{thumbnail | item, caption, mark}], settings, out} → {size, warnings}. A picture that
// cannot be read, as on a drive that is away, leaves its place empty.
Json sheet(const Json& request, const Send& send) {
  const Json& cells = request.at("cells");
  const ExtractSettings settings = settings_of(request);
  std::vector<std::string> warnings;
  const Image image = render::contact_sheet(cells.size(), [&](std::size_t i, int side) {
    send({{"progress", 1.0 * i / cells.size()}});
    render::Cell cell{.caption = cells[i].value("caption", ""), .mark = mark_of(cells[i])};
    try {
      cell.picture = picture_of(cells[i], side, settings, send);
    } catch (const Error& error) {
      warnings.push_back(
          fmt::format("picture {} is missing from the sheet: {}", i + 1, error.what()));
    }
    return cell;
  });
  render::save(image, request.at("out").get<std::string>());
  return {{"size", image.size}, {"warnings", warnings}};
}

render::LabelMap labels_of(const Json& request, Size picture) {
  std::vector<labeling::TileClass> classes;
  for (const Json& each : request.at("classes"))
    classes.push_back({each.at("name"), each.at("colour")});
  return {TileGrid(picture, request.at("tile_size")), request.at("labels").get_binary(),
          std::move(classes)};
}

// Both take {item, settings, tile_size, labels: a byte for each cell, classes: [{name, colour}],
// out}.
Json overlay(const Json& request, const Send& send) {
  const auto source = open_item(request.at("item"), settings_of(request), send).source;
  const Image image = render::overlay(*source, labels_of(request, source->info().size));
  render::save(image, request.at("out").get<std::string>());
  return {{"size", image.size}};
}

Json label_geotiff(const Json& request, const Send& send) {
  const auto source = open_item(request.at("item"), settings_of(request), send).source;
  render::write_label_geotiff(parse_address(request.at("item").get<std::string>()).path,
                              labels_of(request, source->info().size),
                              request.at("out").get<std::string>());
  return Json::object();
}

const Registration kJobs({{"sheet", sheet},
                          {"overlay", naming_item<overlay>},
                          {"label_geotiff", naming_item<label_geotiff>}});

}  // namespace
}  // namespace quadrat::jobs
