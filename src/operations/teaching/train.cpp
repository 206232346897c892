#include "quadrat/semantic/train.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "methods/labelling/training.h"
#include "operations/teaching/batches.h"
#include "operations/teaching/scenes.h"
#include "protocol/requests/annotations.h"
#include "protocol/workers/pool.h"
#include "quadrat/semantic/marks.h"
#include "records/frame_times.h"
#include "records/json.h"
#include "storage/sources/identity.h"
#include "storage/sources/scan.h"

namespace quadrat::semantic {
namespace {

using labelling::kNoLabel;
using labelling::Scene;
using Truth = std::vector<Label>;  // for each cell

bool is_label(Label label) { return label != kNoLabel; }

// What one file teaches.
struct Material {
  std::vector<std::pair<Scene, Truth>> scenes;
  double ground_size = 0;
  std::vector<std::string> warnings;
};

class LessonReader {
 public:
  LessonReader(Collection& collection, const Sources& sources, const Syllabus& syllabus,
               const labelling::TileKind& kind)
      : collection_(collection),
        sources_(sources),
        syllabus_(syllabus),
        scenes_(collection, kind) {}

  Material read(const Lesson& lesson, int threads, const Monitor& monitor) const {
    Material material;
    std::vector<catalog::Mark> unplaced = lesson.marks;
    try {
      read_file(lesson, unplaced, material, threads, monitor);
    } catch (const workers::Unavailable&) {
      throw;
    } catch (const Error& error) {
      material.warnings.push_back(fmt::format("left out {}: {}", lesson.image.string(),
                                              error.without(lesson.image.native())));
    }
    // Marks on a changed or vanished file teach by their own vectors.
    for (const catalog::Mark& mark : unplaced) {
      if (auto scene = scenes_.scene_of(mark.vectors)) {
        material.scenes.emplace_back(std::move(*scene), Truth{label_of(mark)});
      } else {
        material.warnings.push_back(
            fmt::format("left out the mark on {}: no such tile", to_string(mark.address)));
      }
    }
    return material;
  }

 private:
  int tile_size() const { return scenes_.settings().tile_size; }
  Label label_of(const catalog::Mark& mark) const {
    return require_class(syllabus_.key.classes, mark.name);
  }

  void read_file(const Lesson& lesson, std::vector<catalog::Mark>& unplaced, Material& material,
                 int threads, const Monitor& monitor) const {
    const std::vector<requests::Truth> drawings = drawings_for(lesson, material, monitor);
    if (drawings.empty() && lesson.marks.empty()) return;
    FileOutline file = outline_of(collection_.read().database(), lesson.image, monitor);
    std::string hash = file.content ? file.content->hash : "";
    if (hash.empty() && !lesson.marks.empty()) hash = identity_hash(lesson.image, monitor);

    scenes_.read(file, threads, monitor, [&](std::size_t frame, Scene scene) {
      const TileGrid grid(file.info.size, tile_size());
      Truth truth(grid.cells(), kNoLabel);
      for (const requests::Truth& drawing : drawings) paint(drawing, file.info, truth);
      std::erase_if(unplaced, [&](const catalog::Mark& mark) {
        const double apart = std::abs(mark.address.time.value_or(0) - file.frames[frame].time);
        if (mark.hash != hash || apart > kTimeTolerance) return false;
        const std::vector<std::uint32_t> cells = cells_of(mark.address, grid);
        for (const std::uint32_t cell : cells) truth[cell] = label_of(mark);
        return !cells.empty();
      });
      // A key frame near a mark tells how common the classes are, even with no label of its own.
      const bool stands_for_a_mark = std::ranges::any_of(unplaced, [&](const catalog::Mark& mark) {
        const auto& time = mark.address.time;
        return time && *time >= file.frames[frame].start && *time <= file.frames[frame].end;
      });
      if (stands_for_a_mark || std::ranges::any_of(truth, is_label)) {
        material.scenes.emplace_back(std::move(scene), std::move(truth));
      }
    });
    material.ground_size = file.ground_size();
    std::erase_if(unplaced, [&](const catalog::Mark& mark) {
      return mark.hash == hash && read_between_key_frames(mark, file.info.size, material, monitor);
    });
  }

  // Returns whether the mark is on a moment of a video, and covers a tile.
  bool read_between_key_frames(const catalog::Mark& mark, Size frame, Material& material,
                               const Monitor& monitor) const {
    const TileGrid grid(frame, tile_size());
    const std::vector<std::uint32_t> cells = cells_of(mark.address, grid);
    if (!mark.address.time || cells.empty()) return false;
    Truth truth(grid.cells(), kNoLabel);
    for (const std::uint32_t cell : cells) truth[cell] = label_of(mark);
    material.scenes.emplace_back(scenes_.read_cells(mark.address, grid, cells, monitor),
                                 std::move(truth));
    return true;
  }

  // The labels of the lesson's mask and polygons, where they label any tile.
  std::vector<requests::Truth> drawings_for(const Lesson& lesson, Material& material,
                                            const Monitor& monitor) const {
    std::vector<requests::Truth> drawings;
    const auto draw = [&](const auto& request) {
      requests::Truth drawing = collection_.workers().call(request, monitor);
      if (std::ranges::none_of(drawing.labels, is_label)) return false;
      drawings.push_back(std::move(drawing));
      return true;
    };
    if (!lesson.mask.empty()) {
      requests::MaskKey key;
      for (const auto& [is_colour, value, label] : syllabus_.key.entries) {
        (is_colour ? key.by_colour : key.by_number)[value] = label;
      }
      if (!draw(requests::ReadMask{lesson.mask, key, tile_size()})) {
        material.warnings.push_back(fmt::format("{}: no tile is mostly of one class of {}",
                                                lesson.mask.string(), sources_.classes.string()));
      }
    }
    if (lesson.has_polygons) {
      draw(requests::BurnShapes{lesson.image, syllabus_.shapes, tile_size()});
    }
    return drawings;
  }

  static void paint(const requests::Truth& drawing, const MediaInfo& info, Truth& truth) {
    if (info.kind == Kind::video) throw Error("a video takes marks, not a mask");
    if (const Size size = drawing.size; size != info.size) {
      throw Error("it has {} × {} pixels, but its mask has {} × {}", info.size.width,
                  info.size.height, size.width, size.height);
    }
    const Bytes& labels = drawing.labels;
    for (std::size_t cell = 0; cell < truth.size(); ++cell) {
      if (is_label(labels.at(cell))) truth[cell] = labels[cell];
    }
  }

  Collection& collection_;
  const Sources& sources_;
  const Syllabus& syllabus_;
  SceneReader scenes_;
};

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
  const char* advice = "mark another with `quadrat mark ITEM --as CLASS`";
  if (!sources.polygons.empty()) {
    advice = "do the polygons lie on the images, and does each cover over half a tile?";
  } else if (!sources.masks.empty()) {
    advice =
        "does --classes list the masks' values, and are --images and --masks the right way round?";
  }
  throw UsageError("training needs tiles ({} pixels) of at least two classes; {}", tile_size,
                   advice);
}

void warn_of_scarce_classes(const labelling::TrainingSet& set, const Classes& classes,
                            int tile_size, const Monitor& monitor) {
  constexpr std::uint64_t kFewest = 5;
  std::vector<std::string> scarce;
  for (std::size_t c = 0; c < classes.size(); ++c) {
    if (set.given()[c] == 0) {
      monitor.warn(fmt::format("no tile of {} pixels is mostly {}; a smaller --tile-size may help",
                               tile_size, classes[c].name));
    } else if (set.given()[c] < kFewest) {
      scarce.push_back(fmt::format("{} ({})", classes[c].name, set.given()[c]));
    }
  }
  if (scarce.empty()) return;
  monitor.warn(fmt::format("few tiles show {}; about 20 of a class, from several places, teach it",
                           fmt::join(scarce, ", ")));
}

}  // namespace

StoredLabeller train(Collection& collection, const TrainOptions& options, const Monitor& monitor) {
  check_labeller_name(options.name);
  labelling::TileKind kind = tile_kind_for(collection, options.tile_size);
  const Syllabus syllabus = plan_lessons(collection, options.sources, monitor);
  const Classes& classes = syllabus.key.classes;
  const LessonReader reader(collection, options.sources, syllabus, kind);

  labelling::TrainingSet set(classes.size());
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
          ground_sizes.push_back(material.ground_size);
        }
      });
  require_two_classes(set, options.sources, kind.tile_size);
  warn_of_scarce_classes(set, classes, kind.tile_size, monitor);
  kind.ground_size = typical_ground_size(ground_sizes, monitor);
  return save_labeller(
      collection, options.name,
      labelling::train(set, classes, kind, {.threads = collection.threads()}, monitor));
}

}  // namespace quadrat::semantic
