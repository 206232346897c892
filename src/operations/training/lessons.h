#pragma once

// What a labeller is taught from: each file, with the mask, polygons and marks that bear on it.

#include <filesystem>
#include <string>
#include <vector>

#include "operations/training/mask_key.h"
#include "protocol/requests/annotations.h"
#include "quadrat/semantic/train.h"
#include "storage/catalog/class_marks.h"

namespace quadrat::semantic {

struct TaughtMark : catalog::ClassMark {
  Label label = 0;
};

struct Lesson {
  std::filesystem::path image;
  std::filesystem::path mask;  // empty for none
  bool has_polygons = false;
  std::vector<TaughtMark> marks;  // oldest first, with those on its copies
};

struct Syllabus {
  MaskKey key;                                  // with the classes of all sources
  std::vector<Lesson> lessons;                  // in order of path
  std::vector<requests::LabelledShape> shapes;  // of the GeoJSON file, as its reader gave them
  catalog::MarkId last_mark = 0;                // of those in the lessons
};

inline bool uses_marks(const Sources& sources) {
  return sources.marks || (sources.masks.empty() && sources.polygons.empty());
}

Syllabus plan_lessons(Collection& collection, const Sources& sources, const Monitor& monitor);

}  // namespace quadrat::semantic
