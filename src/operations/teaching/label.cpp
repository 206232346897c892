#include "quadrat/semantic/label.h"

#include <algorithm>

#include "base/text.h"
#include "operations/teaching/batches.h"
#include "operations/teaching/scenes.h"
#include "storage/catalog/layouts.h"
#include "storage/sources/scan.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;
using labelling::Context;

// One call of label_files().
class Labelling {
 public:
  Labelling(Collection& collection, const StoredLabeller& labeller, Context context)
      : collection_(collection),
        labeller_(labeller),
        context_(context),
        scenes_(collection, labeller->tiles) {}

  struct Result {
    LabelledFile file;
    bool is_new = false;
  };

  Result label(const fs::path& path, int threads, const Monitor& monitor) const {
    Result result{{{path}}};
    if (const auto failure = failure_of([&] { fill(result, threads, monitor); })) {
      result = {
          {.outline = std::move(result.file.outline), .failure = failure->without(path.native())}};
    }
    return result;
  }

  void store(const std::vector<Result>& batch) const {
    if (std::ranges::none_of(batch, &Result::is_new)) return;
    Session session = collection_.write();
    for (const auto& [file, is_new] : batch) {
      if (!is_new) continue;
      catalog::write_layouts(session.database(), file.outline.content, labeller_.id, file.layouts);
    }
    session.commit();
  }

 private:
  void check_scale(const FileOutline& file) const {
    const double taught = labeller_->tiles.ground_size;
    const double own = file.ground_size();
    if (taught > 0 && own > 0 && std::max(own / taught, taught / own) > kGroundSizeRatio) {
      throw Error("its pixels cover {:.3g} m of ground, but the labeller learnt from {:.3g} m", own,
                  taught);
    }
  }

  void fill(Result& result, int threads, const Monitor& monitor) const {
    FileOutline& outline = result.file.outline;
    std::vector<labelling::Layout>& layouts = result.file.layouts;
    outline = outline_of(collection_.read().database(), outline.path, monitor);
    check_scale(outline);
    const bool is_kept = outline.content != 0 && labeller_.is_current && context_ == Context::full;
    if (is_kept) {
      layouts = catalog::read_layouts(collection_.read().database(), outline.content, labeller_.id);
    }
    if (!layouts.empty()) return;
    scenes_.read(outline, threads, monitor, [&](std::size_t, const labelling::Scene& scene) {
      check_scale(outline);
      layouts.push_back(labeller_->label(scene, context_, threads, monitor));
    });
    result.is_new = is_kept;
  }

  Collection& collection_;
  const StoredLabeller& labeller_;
  Context context_;
  SceneReader scenes_;
};

enum class Storing { no, yes };

void label_all(Collection& collection, const StoredLabeller& labeller,
               std::span<const fs::path> paths, Context context, Storing storing,
               const Monitor& monitor, const VisitLabelled& visit) {
  const Labelling labelling(collection, labeller, context);
  in_batches<Labelling::Result>(
      "Labelling", paths.size(), collection.threads(), monitor,
      [&](std::size_t i, int threads, const Monitor& relay) {
        return labelling.label(paths[i], threads, relay);
      },
      [&](const std::vector<Labelling::Result>& batch) {
        if (storing == Storing::yes) labelling.store(batch);
        for (const Labelling::Result& result : batch) visit(result.file);
      });
}

// Counts work in stored tiles. Reading a tile from its file costs as much as labelling some dozens.
bool is_quick(Collection& collection, const StoredLabeller& labeller,
              std::span<const fs::path> paths) {
  constexpr std::size_t kMostWork = 200'000;
  constexpr std::size_t kPerFile = 100;
  constexpr std::size_t kPerTileRead = 40;
  const RowFormat format = tile_format(collection, labeller->tiles);
  const Session session = collection.read();
  std::size_t work = kPerFile * paths.size();
  for (std::size_t i = 0; i < paths.size() && work <= kMostWork; ++i) {
    FileOutline file;
    failure_of([&] { file = outline_of(session.database(), paths[i], {}); });
    const bool is_stored = has_stored_vectors(session.database(), file, format);
    if (!is_stored && file.info.kind == Kind::video) return false;
    const std::size_t tiles = TileGrid(file.info.size, labeller->tiles.tile_size).cells();
    work += file.frames.size() * tiles * (is_stored ? 1 : kPerTileRead);
  }
  return work <= kMostWork;
}

// The files that the current labeller has yet to label. Loads no labeller.
std::vector<fs::path> new_files(Collection& collection) {
  const auto current = current_labeller(collection, LabellerKind::tiles);
  return current ? unlabelled_files(collection, *current) : std::vector<fs::path>();
}

void store_labels(Collection& collection, std::span<const fs::path> paths, const Monitor& monitor) {
  std::size_t failures = 0;
  std::string example;
  label_files(collection, load_labeller(collection), paths, Context::full, monitor,
              [&](const LabelledFile& file) {
                if (file.failure.empty()) return;
                ++failures;
                example = fmt::format("{}: {}", file.outline.path.string(), file.failure);
              });
  if (failures > 0) {
    monitor.warn(
        fmt::format("could not label {}, such as {}", count_of(failures, "file"), example));
  }
}

}  // namespace

void label_files(Collection& collection, const StoredLabeller& labeller,
                 std::span<const fs::path> paths, Context context, const Monitor& monitor,
                 const VisitLabelled& visit) {
  label_all(collection, labeller, paths, context, Storing::yes, monitor, visit);
}

void peek_labels(Collection& collection, const StoredLabeller& labeller,
                 std::span<const fs::path> paths, const Monitor& monitor,
                 const VisitLabelled& visit) {
  label_all(collection, labeller, paths, Context::full, Storing::no, monitor, visit);
}

std::vector<fs::path> unlabelled_files(Collection& collection, const StoredLabeller& labeller) {
  const auto paths = catalog::files_without_layouts(collection.read().database(), labeller.id);
  return {paths.begin(), paths.end()};
}

void label_new_files(Collection& collection, const Monitor& monitor) {
  const std::vector<fs::path> paths = new_files(collection);
  if (!paths.empty()) store_labels(collection, paths, monitor);
}

void label_new_files_if_quick(Collection& collection, const Monitor& monitor) {
  const std::vector<fs::path> paths = new_files(collection);
  if (paths.empty() || !is_quick(collection, load_labeller(collection), paths)) return;
  // A file that cannot be labelled is named by whatever next needs its labels.
  store_labels(collection, paths,
               {.on_progress = monitor.on_progress, .should_stop = monitor.should_stop});
}

}  // namespace quadrat::semantic
