#include "operations/teaching/scenes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "operations/analysis/describe.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/catalog/files.h"
#include "storage/collection/outputs.h"
#include "storage/sources/scan.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> ids_of(const std::vector<Extractor>& extractors) {
  std::vector<std::string> ids;
  std::ranges::transform(extractors, std::back_inserter(ids), &Extractor::id);
  return ids;
}

RowFormat format_for(Collection& collection, const labelling::TileKind& kind) {
  ExtractSettings settings{true, kind.tile_size, kind.bands, kind.range};
  if (kind.extractors.size() > 1) settings.model = collection.settings().extract.model;
  RowFormat format(settings, Level::tiles);
  if (ids_of(format.extractors()) != ids_of(kind.extractors)) {
    throw Error(
        "the labeller was trained on tiles described by {}, but here they would be by {}; "
        "train it again",
        ids_of(kind.extractors), ids_of(format.extractors()));
  }
  return format;
}

}  // namespace

Address FileOutline::address(std::size_t frame) const {
  if (info.kind != Kind::video) return {path};
  return {path, frames.at(frame).time};
}

FileOutline outline_of(catalog::Database& database, const fs::path& path, const Monitor& monitor) {
  FileOutline file{path, stored_content(database, path, monitor)};
  if (file.content) {
    file.info = file.content->info;
    file.frames = catalog::read_frame_times(database, file.content->id);
  }
  return file;
}

labelling::TileKind tile_kind_for(Collection& collection, std::optional<int> tile_size) {
  ExtractSettings settings = collection.settings().extract;
  settings.tiles = true;
  settings.tile_size = tile_size.value_or(settings.tile_size);
  return {RowFormat(settings, Level::tiles).extractors(), settings.tile_size, 0, settings.bands,
          settings.range};
}

SceneReader::SceneReader(Collection& collection, const labelling::TileKind& kind)
    : collection_(collection), format_(format_for(collection, kind)) {}

void SceneReader::read(FileOutline& file, int threads, const Monitor& monitor,
                       const Visit& visit) const {
  std::vector<TileRun> runs;
  std::size_t frame = 0;
  const auto finish_frames_before = [&](std::size_t end) {
    for (; frame < end; ++frame, runs.clear()) visit(frame, assemble(file.info.size, runs));
  };
  const auto take = [&](TileRun run) {
    finish_frames_before(run.frame);
    if (format_.place_of(run.extractor)) runs.push_back(std::move(run));
  };

  if (file.content && format_.missing_from(file.content->analyses) == 0) {
    catalog::for_each_tile_run(collection_.read().database(), file.content->id, take);
  } else {
    Record record = describe_in_worker(collection_, file.path, settings(), threads, monitor);
    file.info = std::move(record.info);
    file.frames.clear();
    for (const Frame& each : record.frames)
      file.frames.push_back({each.time, each.start, each.end});
    std::ranges::stable_sort(record.tiles, {}, &TileRun::frame);
    for (TileRun& run : record.tiles) take(std::move(run));
  }
  finish_frames_before(file.frames.size());
}

labelling::Scene SceneReader::assemble(Size picture, std::span<TileRun> runs) const {
  const TileGrid grid(picture, settings().tile_size);
  labelling::Scene scene{grid.columns, grid.rows};
  for (const TileRun& run : runs) {
    if (run.extractor != runs.front().extractor) continue;
    scene.cells.insert(scene.cells.end(), run.cells.begin(), run.cells.end());
  }
  std::ranges::sort(scene.cells);
  scene.vectors = labelling::Matrix(scene.cells.size(), format_.dim());
  for (TileRun& run : runs) {
    const auto [offset, size] = format_.place_of(run.extractor).value();
    for (std::size_t i = 0; i < run.cells.size(); ++i) {
      const auto found = std::ranges::lower_bound(scene.cells, run.cells[i]);
      if (found == scene.cells.end() || *found != run.cells[i]) continue;
      std::copy_n(&run.vectors[i * size], size,
                  &scene.vectors[found - scene.cells.begin()][offset]);
    }
    run.vectors = std::vector<float>();
  }
  return scene;
}

labelling::Scene SceneReader::read_cells(Address moment, const TileGrid& grid,
                                         std::vector<std::uint32_t> cells,
                                         const Monitor& monitor) const {
  labelling::Scene scene{grid.columns, grid.rows, std::move(cells),
                         labelling::Matrix(0, format_.dim())};
  for (const std::uint32_t cell : scene.cells) {
    moment.region = grid.region(cell);
    const auto region =
        collection_.workers().call(requests::DescribeRegion{moment, settings()}, monitor);
    scene.vectors.append(format_.join(region.as_tile));
  }
  return scene;
}

std::optional<labelling::Scene> SceneReader::scene_of(const Vectors& vectors) const {
  if (format_.missing_from(vectors) != 0) return {};
  labelling::Scene scene{1, 1, {0}, labelling::Matrix(0, format_.dim())};
  scene.vectors.append(format_.join(vectors));
  return scene;
}

std::vector<fs::path> media_files(Collection& collection, std::span<const fs::path> paths,
                                  const Monitor& monitor) {
  std::vector<fs::path> files;
  if (paths.empty() && collection.exists()) {
    for (const catalog::File& file : catalog::files_under(collection.read().database(), "/")) {
      if (!file.companion_of) files.emplace_back(file.path);
    }
  }
  for (const fs::path& path : paths) {
    std::error_code ignored;
    if (!fs::is_directory(path, ignored)) {
      files.push_back(path);
      continue;
    }
    const ScanOptions options{collection.settings().excludes, collection.folder()};
    const Session session = collection.read();
    for (const FoundFile& file : scan_roots({path}, options, monitor).files) {
      if (file.expected && !is_own_output(session.database(), file.path))
        files.emplace_back(file.path);
    }
  }
  return files;
}

}  // namespace quadrat::semantic
