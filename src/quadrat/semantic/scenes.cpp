#include "quadrat/semantic/scenes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "quadrat/base/json.h"
#include "quadrat/catalog/files.h"
#include "quadrat/collection/describe.h"
#include "quadrat/collection/outputs.h"
#include "quadrat/indexing/scan.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> ids_of(const std::vector<Extractor>& extractors) {
  std::vector<std::string> ids;
  std::ranges::transform(extractors, std::back_inserter(ids), &Extractor::id);
  return ids;
}

Layout layout_for(Collection& collection, const labeling::TileKind& kind) {
  ExtractSettings settings{true, kind.tile_size, kind.bands, kind.range};
  if (kind.extractors.size() > 1) settings.model = collection.settings().extract.model;
  Layout layout(settings, Level::tiles);
  if (ids_of(layout.extractors()) != ids_of(kind.extractors)) {
    throw Error(
        "the labeller was trained on tiles described by {}, but here they would be by {}; "
        "train it again",
        ids_of(kind.extractors), ids_of(layout.extractors()));
  }
  return layout;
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

labeling::TileKind tile_kind_for(Collection& collection, std::optional<int> tile_size) {
  ExtractSettings settings = collection.settings().extract;
  settings.tiles = true;
  settings.tile_size = tile_size.value_or(settings.tile_size);
  return {Layout(settings, Level::tiles).extractors(), settings.tile_size, 0, settings.bands,
          settings.range};
}

SceneReader::SceneReader(Collection& collection, const labeling::TileKind& kind)
    : collection_(collection), layout_(layout_for(collection, kind)) {}

void SceneReader::read(FileOutline& file, int threads, const Monitor& monitor,
                       const Visit& visit) const {
  std::vector<TileRun> runs;
  std::size_t frame = 0;
  const auto finish_frames_before = [&](std::size_t end) {
    for (; frame < end; ++frame, runs.clear()) visit(frame, assemble(file.info.size, runs));
  };
  const auto take = [&](TileRun run) {
    finish_frames_before(run.frame);
    if (layout_.place_of(run.extractor)) runs.push_back(std::move(run));
  };

  if (file.content && layout_.missing_from(file.content->recipe) == 0) {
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

labeling::Scene SceneReader::assemble(Size picture, std::span<TileRun> runs) const {
  const TileGrid grid(picture, settings().tile_size);
  labeling::Scene scene{grid.columns, grid.rows};
  for (const TileRun& run : runs) {
    if (run.extractor != runs.front().extractor) continue;
    scene.cells.insert(scene.cells.end(), run.cells.begin(), run.cells.end());
  }
  std::ranges::sort(scene.cells);
  scene.vectors = labeling::Matrix(scene.cells.size(), layout_.dim());
  for (TileRun& run : runs) {
    const auto [offset, size] = layout_.place_of(run.extractor).value();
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

labeling::Scene SceneReader::read_cells(Address moment, const TileGrid& grid,
                                        std::vector<std::uint32_t> cells,
                                        const Monitor& monitor) const {
  labeling::Scene scene{grid.columns, grid.rows, std::move(cells),
                        labeling::Matrix(0, layout_.dim())};
  for (const std::uint32_t cell : scene.cells) {
    moment.region = grid.region(cell);
    const Json region = collection_.workers().call(
        "describe_region", {{"item", to_string(moment)}, {"settings", settings()}}, monitor);
    scene.vectors.append(layout_.join(unpack_vectors(region.at("tile"))));
  }
  return scene;
}

std::optional<labeling::Scene> SceneReader::scene_of(const Vectors& vectors) const {
  if (layout_.missing_from(vectors) != 0) return {};
  labeling::Scene scene{1, 1, {0}, labeling::Matrix(0, layout_.dim())};
  scene.vectors.append(layout_.join(vectors));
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
