#include "quadrat/semantic/train.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/text.h"
#include "methods/features/features.h"
#include "methods/labelling/training.h"
#include "operations/teaching/batches.h"
#include "operations/teaching/store_labeller.h"
#include "operations/training/material.h"

namespace quadrat::semantic {
namespace {

// The median; 0 if none is known.
double typical_ground_size(std::vector<double> sizes, const Monitor& monitor) {
  std::erase(sizes, 0);
  if (sizes.empty()) return 0;
  std::ranges::sort(sizes);
  if (sizes.back() > kGroundSizeRatio * sizes.front()) {
    monitor.warn(
        fmt::format("the images' pixels cover from {:.3g} to {:.3g} m of ground; "
                    "train one labeller for each scale",
                    sizes.front(), sizes.back()));
  }
  return sizes[sizes.size() / 2];
}

// Says what is most likely wrong with the sources that were given.
void require_two_classes(const labelling::TrainingSet& set, const Sources& sources, int tile_size) {
  if (std::ranges::count_if(set.given(), [](std::uint64_t tiles) { return tiles > 0; }) > 1) return;
  const char* advice = "mark some of another class";
  if (!sources.polygons.empty()) {
    advice = "do the polygons lie on the images, and does each cover over half a tile?";
  } else if (!sources.masks.empty()) {
    advice =
        "does --classes list the masks' values, and are --images and --masks the right way round?";
  }
  throw UsageError("training needs tiles ({} pixels) of at least two classes; {}", tile_size,
                   advice);
}

// A class that has lost tiles has had a warning with the cause, so this and the next pass it over.
void warn_of_absent_classes(const labelling::TrainingSet& set, const Classes& classes,
                            const std::vector<Trace>& traces,
                            const std::vector<std::uint64_t>& lost, int tile_size,
                            const Monitor& monitor) {
  std::map<Trace, std::vector<std::string>> absent;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (set.given()[c] == 0 && lost[c] == 0) absent[traces[c]].push_back(classes[c].name);
  }
  for (const auto& [trace, all] : absent) {
    const std::string names = fmt::to_string(fmt::join(all, " or "));
    if (trace == Trace::none) {
      monitor.warn(fmt::format("no mask or polygon shows {} on the images that were read", names));
    } else if (trace == Trace::part_of_a_tile) {
      monitor.warn(
          fmt::format("no tile of {} pixels is mostly {}; mark some{}", tile_size, names,
                      tile_size > features::kSmallestTile ? ", or use a smaller --tile-size" : ""));
    } else {
      monitor.warn(fmt::format(
          "no tile is left to {}: each has no data, or another class was marked over it", names));
    }
  }
}

void warn_of_scarce_classes(const labelling::TrainingSet& set, const Classes& classes,
                            const std::vector<std::uint64_t>& lost, const Monitor& monitor) {
  constexpr std::uint64_t kFewest = 5;
  std::vector<std::string> scarce;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (lost[c] > 0 || set.given()[c] == 0 || set.given()[c] >= kFewest) continue;
    scarce.push_back(fmt::format("{} ({})", classes[c].name, set.given()[c]));
  }
  if (scarce.empty()) return;
  monitor.warn(fmt::format("few tiles show {}; about 20 of a class, from several places, teach it",
                           fmt::join(scarce, ", ")));
}

// Whether to keep the current labeller: over a fifth of some class's marked tiles could not be
// used, and that one learnt from more ground than this one has.
bool is_ruined(Collection& collection, const labelling::TrainingSet& set,
               const std::vector<std::uint64_t>& lost, int tile_size) {
  const bool lacks_little = std::ranges::equal(
      lost, set.given(),
      [](std::uint64_t missing, std::uint64_t used) { return 4 * missing <= used; });
  if (lacks_little || !current_labeller(collection, LabellerKind::tiles)) return false;
  const auto ground = [](std::uint64_t tiles, int side) { return tiles * Size{side, side}.area(); };
  const StoredLabeller current = load_labeller(collection);
  return ground(current->report.tiles_given, current->tiles.tile_size) >
         ground(set.total_given(), tile_size);
}

}  // namespace

StoredLabeller train(Collection& collection, const TrainOptions& options, const Monitor& monitor) {
  check_labeller_name(options.name);
  labelling::TileKind kind = tile_kind_for(collection, options.tile_size);
  if (uses_marks(options.sources) && collection.exists())
    MarkReader(collection, kind).renew(monitor);
  const Syllabus syllabus = plan_lessons(collection, options.sources, monitor);
  const Classes& classes = syllabus.key.classes;
  const LessonReader reader(collection, options.sources, syllabus, kind);

  labelling::TrainingSet set(classes.size());
  std::vector<std::uint64_t> lost(classes.size());
  std::vector<Trace> traces(classes.size());
  std::vector<double> ground_sizes;  // one for each lesson so far
  in_batches<Material>(
      "Reading", syllabus.lessons.size(), collection.threads(), monitor,
      [&](std::size_t i, int threads, const Monitor& relay) {
        return reader.read(syllabus.lessons[i], threads, relay);
      },
      [&](const std::vector<Material>& batch) {
        for (const Material& material : batch) {
          for (const std::string& warning : material.warnings) monitor.warn(warning);
          for (const auto& [scene, truth] : material.scenes) {
            set.add(scene, truth, ground_sizes.size());
          }
          for (const auto& [label, tiles] : material.lost) lost[label] += tiles;
          for (const auto& [label, trace] : material.traces)
            traces[label] = std::max(traces[label], trace);
          ground_sizes.push_back(material.ground_size);
        }
      });
  warn_of_absent_classes(set, classes, traces, lost, kind.tile_size, monitor);
  require_two_classes(set, options.sources, kind.tile_size);
  warn_of_scarce_classes(set, classes, lost, monitor);
  kind.ground_size = typical_ground_size(ground_sizes, monitor);

  const Provenance provenance{
      .last_mark = syllabus.last_mark,
      .is_of_marks = options.sources.masks.empty() && options.sources.polygons.empty(),
      .sets_colours = true,
      .becomes_current = !is_ruined(collection, set, lost, kind.tile_size)};
  StoredLabeller stored = store_labeller(
      collection, options.name,
      labelling::train(set, classes, kind, {.threads = collection.threads()}, monitor), provenance,
      monitor);
  if (!stored.is_current) {
    monitor.warn(fmt::format(
        "{}@{} lacks about {} of those marked, so it is kept but the former labeller stays in use",
        stored.name, stored.version, count_of(std::reduce(lost.begin(), lost.end()), "tile")));
  }
  return stored;
}

}  // namespace quadrat::semantic
