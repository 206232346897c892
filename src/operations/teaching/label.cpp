#include "quadrat/semantic/label.h"

#include <algorithm>
#include <array>
#include <mutex>

#include "base/text.h"
#include "operations/teaching/batches.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/database.h"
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
    auto& [outline, layouts, failure] = result.file;
    try {
      outline = outline_of(collection_.read().database(), path, monitor);
      check_scale(outline);
      const bool is_kept = outline.content && labeller_.is_current && context_ == Context::full;
      if (is_kept) layouts = read_layouts(outline.content->id);
      if (!layouts.empty()) return result;
      scenes_.read(outline, threads, monitor, [&](std::size_t, const labelling::Scene& scene) {
        check_scale(outline);
        result.file.layouts.push_back(labeller_->label(scene, context_, threads, monitor));
      });
      result.is_new = is_kept;
    } catch (const workers::Unavailable&) {
      throw;
    } catch (const Error& error) {
      layouts.clear();
      failure = error.without(path.native());
    }
    return result;
  }

  // The join writes nothing for a file or labeller that has gone meanwhile.
  void store(const std::vector<Result>& batch) const {
    if (std::ranges::none_of(batch, &Result::is_new)) return;
    Session session = collection_.write();
    for (const auto& [file, is_new] : batch) {
      for (std::size_t frame = 0; is_new && frame < file.layouts.size(); ++frame) {
        const labelling::Layout& layout = file.layouts[frame];
        session.database().execute(
            "REPLACE INTO layouts (content, frame, labeller, columns, rows, labels, "
            "probabilities) SELECT content, frame, labellers.id, ?, ?, ?, ? "
            "FROM frames, labellers WHERE content = ? AND frame = ? AND labellers.id = ?",
            {layout.columns, layout.rows, catalog::Blob(layout.labels),
             catalog::Blob(layout.probabilities), file.outline.content->id, frame, labeller_.id});
      }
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

  std::vector<labelling::Layout> read_layouts(catalog::ContentId content) const {
    const Session session = collection_.read();
    catalog::Rows rows = session.database().query(
        "SELECT columns, rows, labels, probabilities FROM layouts "
        "WHERE content = ? AND labeller = ? ORDER BY frame",
        {content, labeller_.id});
    std::vector<labelling::Layout> layouts;
    while (rows.next()) {
      labelling::Layout& layout = layouts.emplace_back(rows.integer(0), rows.integer(1));
      layout.labels = rows.array<Label>(2);
      layout.probabilities = rows.array<std::uint8_t>(3);
    }
    return layouts;
  }

  Collection& collection_;
  const StoredLabeller& labeller_;
  Context context_;
  SceneReader scenes_;
};

// What unlabelled_files() last found, and in which state of the catalogue.
struct LastUnlabelled {
  std::mutex mutex;
  std::array<std::int64_t, 4> state{};
  std::vector<fs::path> paths;
};

// One path for each content that has no labels of this labeller.
std::vector<fs::path> unlabelled_files(Collection& collection, const StoredLabeller& labeller) {
  const Session session = collection.read();
  catalog::Database& database = session.database();
  const std::array state{labeller.id, database.integer("SELECT max(id) FROM files"),
                         database.integer("SELECT max(id) FROM removals"),
                         database.integer("SELECT max(id) FROM layouts")};
  auto& last = collection.cache<LastUnlabelled>();
  const std::scoped_lock lock(last.mutex);
  if (last.state == state) return last.paths;

  catalog::Rows rows = database.query(
      "SELECT min(path) FROM files WHERE companion_of IS NULL AND content IN "
      "(SELECT id FROM contents EXCEPT SELECT content FROM layouts WHERE labeller = ?) "
      "GROUP BY content",
      {labeller.id});
  std::vector<fs::path> paths;
  while (rows.next()) paths.emplace_back(rows.text(0));
  last.state = state;
  last.paths = paths;
  return paths;
}

}  // namespace

void label_files(Collection& collection, const StoredLabeller& labeller,
                 std::span<const fs::path> paths, Context context, const Monitor& monitor,
                 const std::function<void(const LabelledFile&)>& visit) {
  const Labelling labelling(collection, labeller, context);
  in_batches<Labelling::Result>(
      "Labelling", paths.size(), collection.threads(), monitor,
      [&](std::size_t i, int threads, const Monitor& relay) {
        return labelling.label(paths[i], threads, relay);
      },
      [&](const std::vector<Labelling::Result>& batch) {
        labelling.store(batch);
        for (const Labelling::Result& result : batch) visit(result.file);
      });
}

void label_new_files(Collection& collection, const Monitor& monitor) {
  const std::vector<StoredLabeller> labellers = list_labellers(collection);
  if (labellers.empty()) return;
  const std::vector<fs::path> paths =
      unlabelled_files(collection, *std::ranges::find_if(labellers, &StoredLabeller::is_current));
  if (paths.empty()) return;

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

}  // namespace quadrat::semantic
