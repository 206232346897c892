#pragma once

// What a labeller is taught from: each file, with the mask, polygons and marks that bear on it.

#include <filesystem>
#include <string>
#include <vector>

#include "operations/teaching/mask_key.h"
#include "protocol/requests/annotations.h"
#include "storage/catalog/marks.h"

namespace quadrat::semantic {

// With neither masks nor polygons, the collection's marks.
struct Sources {
  std::vector<std::filesystem::path> images;  // files and folders; none means the collection's
  std::filesystem::path masks;                // a folder, or the mask of a single image
  std::filesystem::path classes;              // CSV; needed with masks
  std::string encoding;                       // of that file; empty for UTF-8
  std::filesystem::path polygons;             // GeoJSON
  std::string field;                          // the polygons' property that names their class
  bool marks = false;                         // use the marks as well
};

struct Lesson {
  std::filesystem::path image;
  std::filesystem::path mask;  // empty for none
  bool has_polygons = false;
  std::vector<catalog::Mark> marks;
};

struct Syllabus {
  MaskKey key;                                  // with the classes of all sources
  std::vector<Lesson> lessons;                  // in order of path
  std::vector<requests::LabelledShape> shapes;  // of the GeoJSON file, as its reader gave them
};

Syllabus plan_lessons(Collection& collection, const Sources& sources, const Monitor& monitor);

}  // namespace quadrat::semantic
