#include "operations/training/material.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"

namespace quadrat::semantic {
namespace {

using labelling::kNoLabel;
using labelling::Scene;

bool is_label(Label label) { return label != kNoLabel; }

// The page or moment that a mark is on, without its path.
Address frame_of(const Address& mark) { return {.time = mark.time, .page = mark.page.value_or(1)}; }

Address tile_of(const Address& mark, const TileGrid& grid, std::uint32_t cell) {
  Address tile = frame_of(mark);
  tile.region = grid.region(cell);
  return tile;
}

// Roughly, since the size of its picture may be unknown.
std::size_t tiles_under(const Address& mark, int tile_size) {
  constexpr Region kSmallPicture{0, 0, 256, 256};
  const std::size_t area = mark.region.value_or(kSmallPicture).size().area();
  return std::max<std::size_t>(area / Size{tile_size, tile_size}.area(), 1);
}

void paint(const requests::Truth& drawing, const MediaInfo& info, std::vector<Label>& truth) {
  if (info.kind == Kind::video) throw Error("a video takes marks, not a mask");
  if (const Size size = drawing.size; size != info.size) {
    throw Error("it has {} × {} pixels, but its mask has {} × {}", info.size.width,
                info.size.height, size.width, size.height);
  }
  for (std::size_t cell = 0; cell < truth.size(); ++cell) {
    if (is_label(drawing.labels.at(cell))) truth[cell] = drawing.labels[cell];
  }
}

}  // namespace

std::vector<LabelledScene> scenes_of(std::span<const KeptMark> marks, int tile_size,
                                     std::set<Address> claimed) {
  struct Tile {
    Label label;
    std::span<const float> vector;
  };
  struct Painted {
    Size picture;
    std::map<std::uint32_t, Tile> tiles;
  };
  std::vector<LabelledScene> scenes;
  std::map<std::pair<std::string, Address>, Painted> frames;
  for (const auto& [mark, kept] : std::views::reverse(marks)) {
    if (kept.cells.empty()) {
      Address whole = frame_of(mark.address);
      whole.region = mark.address.region;
      if (claimed.insert(whole).second) scenes.push_back({{1, 1, {0}, kept.vectors}, {mark.label}});
      continue;
    }
    const TileGrid grid(kept.picture, tile_size);
    Painted& frame = frames.try_emplace({mark.hash, frame_of(mark.address)}, Painted{kept.picture})
                         .first->second;
    for (std::size_t i = 0; i < kept.cells.size() && frame.picture == kept.picture; ++i) {
      if (!claimed.insert(tile_of(mark.address, grid, kept.cells[i])).second) continue;
      frame.tiles[kept.cells[i]] = {mark.label, kept.vectors[i]};
    }
  }
  for (const auto& [key, frame] : frames) {
    if (frame.tiles.empty()) continue;
    const TileGrid grid(frame.picture, tile_size);
    LabelledScene labelled{{grid.columns, grid.rows}, std::vector(grid.cells(), kNoLabel)};
    for (const auto& [cell, tile] : frame.tiles) {
      labelled.scene.cells.push_back(cell);
      labelled.scene.vectors.columns = tile.vector.size();
      labelled.scene.vectors.append(tile.vector);
      labelled.truth[cell] = tile.label;
    }
    scenes.push_back(std::move(labelled));
  }
  return scenes;
}

LessonReader::LessonReader(Collection& collection, const Sources& sources, const Syllabus& syllabus,
                           const labelling::TileKind& kind)
    : collection_(collection),
      sources_(sources),
      syllabus_(syllabus),
      scenes_(collection, kind),
      marks_(collection, kind) {}

Material LessonReader::read(const Lesson& lesson, int threads, const Monitor& monitor) const {
  Material material;
  Marks unplaced = lesson.marks;
  const auto failure = failure_of([&] { read_file(lesson, unplaced, material, threads, monitor); });
  const std::string cause = failure ? failure->without(lesson.image.native()) : "";
  if (failure && (lesson.has_polygons || !lesson.mask.empty())) {
    material.warnings.push_back(fmt::format("left out {}: {}", lesson.image.string(), cause));
    material.traces.clear();
  }
  for (const TaughtMark& mark : lesson.marks) material.traces[mark.label] = Trace::tile;
  if (!unplaced.empty()) read_kept_tiles(lesson, unplaced, cause, material);
  return material;
}

void LessonReader::read_file(const Lesson& lesson, Marks& unplaced, Material& material, int threads,
                             const Monitor& monitor) const {
  const std::vector<requests::Truth> drawings = drawings_for(lesson, material, monitor);
  if (drawings.empty() && lesson.marks.empty()) return;
  FileOutline file = lesson.marks.empty()
                         ? outline_of(collection_.read().database(), lesson.image, monitor)
                         : identified(collection_, lesson.image, monitor);
  const std::string hash = catalog::own_hash(file.hash);
  if (drawings.empty() && std::ranges::count(unplaced, hash, &TaughtMark::hash) == 0) return;

  scenes_.read(file, threads, monitor, [&](std::size_t number, Scene scene) {
    const auto frame = static_cast<int>(number);
    const TileGrid grid(file.info.size_of(frame), marks_.tile_size());
    std::vector<Label> truth(grid.cells(), kNoLabel);
    // A mask or a polygon is of a file's first page.
    for (const requests::Truth& drawing : drawings) {
      if (frame == 0) paint(drawing, file.info, truth);
    }
    // A key frame near a mark tells how common the classes are, even with no label of its own.
    bool stands_for_a_mark = false;
    std::erase_if(unplaced, [&](const TaughtMark& mark) {
      if (mark.hash != hash) return false;
      const auto& time = mark.address.time;
      const Frame& times = file.frames[frame];
      if (time && (*time < times.start - kTimeTolerance || *time > times.end)) return false;
      stands_for_a_mark = stands_for_a_mark || time;
      if (marked_frame(file, mark.address) != frame) return false;
      const std::vector<std::uint32_t> cells = labelling::cells_under(mark.address.region, grid);
      for (const std::uint32_t cell : cells) truth[cell] = mark.label;
      return !cells.empty();
    });
    if (stands_for_a_mark || std::ranges::any_of(truth, is_label)) {
      material.scenes.push_back({std::move(scene), std::move(truth)});
    }
  });
  material.ground_size = file.ground_size();
}

// Marks between key frames, and those on a changed or vanished file, teach by their own vectors.
void LessonReader::read_kept_tiles(const Lesson& lesson, const Marks& unplaced,
                                   const std::string& failure, Material& material) const {
  const int side = marks_.tile_size();
  const Session session = collection_.read();
  std::vector<KeptMark> usable;
  std::size_t left_out = 0;
  std::size_t shrunk = 0;
  for (const TaughtMark& mark : unplaced) {
    auto kept = marks_.kept(session.database(), mark.id);
    const std::size_t tiles = tiles_under(mark.address, side);
    if (!kept) {
      ++left_out;
      material.lost.emplace_back(mark.label, tiles);
      continue;
    }
    if (kept->picture.width == 0 && tiles > 1) {
      ++shrunk;
      material.lost.emplace_back(mark.label, tiles - 1);
    }
    usable.push_back({mark, std::move(*kept)});
  }
  const std::string cause = failure.empty() ? "it has changed" : failure;
  if (left_out > 0) {
    material.warnings.push_back(
        fmt::format("left out {} on {}, made with another tile size, model, range or bands: {}",
                    count_of(left_out, "mark"), lesson.image.string(), cause));
  }
  if (shrunk > 0) {
    material.warnings.push_back(
        fmt::format("{} on {} kept only one tile each, as an earlier quadrat stored them: {}",
                    count_of(shrunk, "mark"), lesson.image.string(), cause));
  }

  // What was painted on the picture as it is now hides what was painted before an edit.
  std::set<Address> claimed;
  for (const TaughtMark& mark : lesson.marks) {
    if (std::ranges::binary_search(unplaced, mark.precedence(), {}, &TaughtMark::precedence))
      continue;
    const auto kept = marks_.kept(session.database(), mark.id);
    for (std::size_t i = 0; kept && i < kept->cells.size(); ++i) {
      claimed.insert(tile_of(mark.address, TileGrid(kept->picture, side), kept->cells[i]));
    }
  }
  std::ranges::move(scenes_of(usable, side, std::move(claimed)),
                    std::back_inserter(material.scenes));
}

// The labels of the lesson's mask and polygons, where they label any tile.
std::vector<requests::Truth> LessonReader::drawings_for(const Lesson& lesson, Material& material,
                                                        const Monitor& monitor) const {
  std::vector<requests::Truth> drawings;
  const auto draw = [&](const auto& request) {
    requests::Truth drawing = collection_.workers().call(request, monitor);
    for (const Label label : drawing.present) {
      const bool has_tile = std::ranges::find(drawing.labels, label) != drawing.labels.end();
      Trace& trace = material.traces[label];
      trace = std::max(trace, has_tile ? Trace::tile : Trace::part_of_a_tile);
    }
    if (std::ranges::none_of(drawing.labels, is_label)) return false;
    drawings.push_back(std::move(drawing));
    return true;
  };
  if (!lesson.mask.empty()) {
    requests::MaskKey key;
    for (const auto& [is_colour, value, label] : syllabus_.key.entries) {
      (is_colour ? key.by_colour : key.by_number)[value] = label;
    }
    if (!draw(requests::ReadMask{lesson.mask, key, marks_.tile_size(), lesson.image})) {
      material.warnings.push_back(fmt::format("{}: no tile is mostly of one class of {}",
                                              lesson.mask.string(), sources_.classes.string()));
    }
  }
  if (lesson.has_polygons) {
    draw(requests::BurnShapes{lesson.image, syllabus_.shapes, marks_.tile_size()});
  }
  return drawings;
}

}  // namespace quadrat::semantic
