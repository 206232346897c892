// Pictures that quadrat makes.

#include "worker/jobs/items.h"
#include "worker/render/labels.h"
#include "worker/render/sheet.h"

namespace quadrat::jobs {
namespace {

Image picture_of(const requests::SheetCell& cell, int side, const ExtractSettings& settings,
                 const Monitor& monitor) {
  if (!cell.parts.empty()) {
    return render::mosaic(cell.parts.size(), side, [&](std::size_t i) {
      return picture_of(cell.parts[i], side, settings, monitor);
    });
  }
  if (!cell.thumbnail.empty()) return media::decode_jpeg(cell.thumbnail);
  if (!cell.item) return {};
  const auto [source, region] = open_item(*cell.item, settings, monitor);
  return source->read(region, fit_within(region.size(), side));
}

std::nullptr_t draw_sheet(const requests::DrawSheet& request, const Monitor& monitor) {
  const auto cell_at = [&](std::size_t i, int side) {
    monitor.check();
    render::Cell cell{.caption = request.cells[i].caption,
                      .mark = request.cells[i].mark,
                      .outline = request.cells[i].outline};
    try {
      cell.picture = picture_of(request.cells[i], side, request.settings, monitor);
    } catch (const Error& error) {
      monitor.warn(fmt::format("picture {} is missing from the sheet: {}", i + 1, error.what()));
    }
    return cell;
  };
  render::save(render::contact_sheet(request.cells.size(), cell_at), request.out);
  return nullptr;
}

std::nullptr_t draw_labels(const requests::DrawLabels& request, const Monitor& monitor) {
  const auto source = open_item(request.item, request.settings, monitor).source;
  const render::LabelMap map(TileGrid(source->info().size, request.settings.tile_size),
                             request.labels, request.classes);
  if (request.form == requests::DrawLabels::Form::geotiff) {
    render::write_label_geotiff(request.item, map, request.out);
  } else {
    render::save(render::overlay(*source, map), request.out);
  }
  return nullptr;
}

const Registration kJobs(draw_sheet, draw_labels);

}  // namespace
}  // namespace quadrat::jobs
