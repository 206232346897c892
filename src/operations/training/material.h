#pragma once

// From a lesson to tiles with their labels.

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "operations/teaching/mark_tiles.h"
#include "operations/training/lessons.h"

namespace quadrat::semantic {

struct LabelledScene {
  labelling::Scene scene;
  std::vector<Label> truth;  // for each cell of its grid
};

// The most that a mask, a polygon or a mark gave to a class, before another was drawn over it.
enum class Trace { none, part_of_a_tile, tile };

// What one file teaches.
struct Material {
  std::vector<LabelledScene> scenes;
  double ground_size = 0;
  std::vector<std::string> warnings;
  std::vector<std::pair<Label, std::size_t>> lost;  // tiles of marks that could not be used
  std::map<Label, Trace> traces;
};

// A mark with the vectors that it keeps.
struct KeptMark {
  TaughtMark mark;
  KeptTiles tiles;
};

// The scenes that the marks' own vectors make, one for each marked frame. Of marks that overlap,
// the later wins. So do `claimed` tiles, which are named without a path.
std::vector<LabelledScene> scenes_of(std::span<const KeptMark> marks, int tile_size,
                                     std::set<Address> claimed = {});

// Thread-safe.
class LessonReader {
 public:
  LessonReader(Collection& collection, const Sources& sources, const Syllabus& syllabus,
               const labelling::TileKind& kind);

  Material read(const Lesson& lesson, int threads, const Monitor& monitor) const;

 private:
  using Marks = std::vector<TaughtMark>;

  // Takes the marks that it has used out of `unplaced`.
  void read_file(const Lesson& lesson, Marks& unplaced, Material& material, int threads,
                 const Monitor& monitor) const;
  void read_kept_tiles(const Lesson& lesson, const Marks& unplaced, const std::string& failure,
                       Material& material) const;

  std::vector<requests::Truth> drawings_for(const Lesson& lesson, Material& material,
                                            const Monitor& monitor) const;

  Collection& collection_;
  const Sources& sources_;
  const Syllabus& syllabus_;
  SceneReader scenes_;
  MarkReader marks_;
};

}  // namespace quadrat::semantic
