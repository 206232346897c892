#include "operations/teaching/scenes.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "operations/analysis/describe.h"
#include "protocol/requests/analysers.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"
#include "records/json.h"
#include "storage/catalog/files.h"
#include "storage/collection/outputs.h"
#include "storage/sources/identity.h"
#include "storage/sources/scan.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> ids_of(const std::vector<Extractor>& extractors) {
  std::vector<std::string> ids;
  std::ranges::transform(extractors, std::back_inserter(ids), &Extractor::id);
  return ids;
}

}  // namespace

RowFormat tile_format(Collection& collection, const labelling::TileKind& kind) {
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

Address FileOutline::address(std::size_t frame) const {
  return frame_address(path, info, frames, static_cast<int>(frame));
}

FileOutline outline_of(catalog::Database& database, const fs::path& path, const Monitor& monitor) {
  auto content = stored_content(database, path, monitor);
  if (!content) return {path};
  return {path, content->id, std::move(content->hash), std::move(content->info),
          catalog::read_frame_times(database, content->id)};
}

FileOutline identified(Collection& collection, const fs::path& path, const Monitor& monitor) {
  FileOutline file = outline_of(collection.read().database(), path, monitor);
  if (file.hash.empty()) file.hash = identity_hash(path, monitor);
  return file;
}

std::optional<int> marked_frame(const FileOutline& file, const Address& item) {
  const auto [frame, end] = frames_at(file.frames, item);
  if (frame == end || frame >= std::ssize(file.frames)) return {};
  if (std::abs(file.frames[frame].time - item.time.value_or(0)) > kTimeTolerance) return {};
  return frame;
}

std::optional<Error> failure_of(const std::function<void()>& step) {
  try {
    step();
    return {};
  } catch (const workers::Unavailable&) {
    throw;
  } catch (const Error& error) {
    return error;
  }
}

bool was_read_by_former_decoder(const catalog::Content& content) {
  const auto look = std::ranges::find(content.analyses, kLook, &catalog::Analysis::name);
  return look != content.analyses.end() && look->state == catalog::Analysis::State::stale;
}

bool has_stored_vectors(catalog::Database& database, const FileOutline& file,
                        const RowFormat& format) {
  const auto content =
      file.content != 0 ? catalog::find_content(database, file.hash) : std::nullopt;
  if (!content || content->id != file.content) return false;
  // Tiles that are upside down would put other ground beneath a mask, a polygon or a new mark.
  std::error_code ignored;
  const bool may_be_unturned =
      file.info.kind == Kind::picture && was_read_by_former_decoder(*content);
  if (may_be_unturned && fs::exists(file.path, ignored)) return false;
  return format.missing_from(content->analyses) == 0;
}

labelling::TileKind tile_kind_for(Collection& collection, std::optional<int> tile_size) {
  ExtractSettings settings = collection.settings().extract;
  settings.tiles = true;
  settings.tile_size = tile_size.value_or(settings.tile_size);
  return {RowFormat(settings, Level::tiles).extractors(), settings.tile_size, 0, settings.bands,
          settings.range};
}

SceneReader::SceneReader(Collection& collection, const labelling::TileKind& kind)
    : collection_(collection), format_(tile_format(collection, kind)) {}

void SceneReader::read(FileOutline& file, int threads, const Monitor& monitor,
                       const Visit& visit) const {
  std::vector<TileRun> runs;
  std::size_t frame = 0;
  const auto finish_frames_before = [&](std::size_t end) {
    for (; frame < end; ++frame, runs.clear()) {
      visit(frame, assemble(file.info.size_of(static_cast<int>(frame)), runs));
    }
  };
  const auto take = [&](TileRun run) {
    finish_frames_before(run.frame);
    if (format_.place_of(run.extractor)) runs.push_back(std::move(run));
  };

  const auto read_stored = [&] {
    const Session session = collection_.read();
    if (!has_stored_vectors(session.database(), file, format_)) return false;
    catalog::for_each_tile_run(session.database(), file.content, take);
    return true;
  };
  if (!read_stored()) {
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
    const Scan scan = scan_roots({path}, options, monitor);
    for (const catalog::SkippedFile& each : scan.unreadable) {
      monitor.warn(fmt::format("{}: {}", each.path, each.reason));
    }
    const Session session = collection.read();
    for (const FoundFile& file : scan.files) {
      const bool is_media = file.expected || catalog::find_file(session.database(), file.path);
      if (is_media && !is_own_output(session.database(), file.path)) files.emplace_back(file.path);
    }
  }
  return files;
}

}  // namespace quadrat::semantic
