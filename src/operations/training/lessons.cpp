#include "operations/training/lessons.h"

#include <algorithm>
#include <map>

#include "base/files.h"
#include "base/json.h"
#include "base/text.h"
#include "methods/labelling/classes.h"
#include "operations/teaching/scenes.h"
#include "protocol/requests/annotations.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/layouts.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;
using Lessons = std::map<fs::path, Lesson>;

// What an image and its mask have in common: "Area1.JPG" and "area1_mask.png" both give "area1".
std::string pairing_name(const fs::path& path) {
  std::string stem = fold_case(path.stem().native());
  for (const std::string_view suffix : {"mask", "label", "labels", "gt"}) {
    const std::size_t cut = stem.size() - suffix.size() - 1;
    if (stem.size() > suffix.size() + 1 && stem.ends_with(suffix) &&
        std::string_view("_-. ").find(stem[cut]) != std::string_view::npos) {
      return stem.substr(0, cut);
    }
  }
  return stem;
}

// Among masks of one name, that in the subfolder of the same name as the image's.
fs::path mask_for(const fs::path& image, std::vector<fs::path> namesakes, const Sources& sources) {
  std::erase(namesakes, image);
  const std::vector<fs::path> all = namesakes;
  if (namesakes.size() > 1) {
    std::erase_if(namesakes, [&](const fs::path& mask) {
      const fs::path below = mask.parent_path().lexically_relative(sources.masks);
      return std::ranges::none_of(sources.images, [&](const fs::path& root) {
        return image.parent_path().lexically_relative(root) == below;
      });
    });
  }
  if (all.size() > 1 && namesakes.size() != 1) {
    throw Error(About(image), "its mask could be {} or {}", all[0].string(), all[1].string());
  }
  return namesakes.empty() ? fs::path() : namesakes.front();
}

void pair_masks(Collection& collection, const Sources& sources, std::vector<fs::path> images,
                Lessons& lessons, const Monitor& monitor) {
  const std::vector<fs::path> masks = media_files(collection, {&sources.masks, 1}, monitor);
  if (images.size() == 1 && masks == std::vector{sources.masks}) {
    lessons[images[0]].mask = masks[0];
    return;
  }
  std::map<std::string, std::vector<fs::path>> by_name;
  for (const fs::path& mask : masks) by_name[pairing_name(mask)].push_back(mask);

  // Where the two share a folder, a mask is known by its suffix.
  const bool share_a_folder = std::ranges::count(sources.images, sources.masks) > 0;
  std::erase_if(images, [&](const fs::path& image) {
    return is_within(image, sources.masks) &&
           (!share_a_folder || pairing_name(image) != fold_case(image.stem().native()));
  });
  std::vector<fs::path> unpaired;
  for (const fs::path& image : images) {
    const fs::path mask = mask_for(image, by_name[pairing_name(image)], sources);
    if (mask.empty()) unpaired.push_back(image);
    if (!mask.empty()) lessons[image].mask = mask;
  }
  if (lessons.empty()) {
    throw Error(About(sources.masks),
                "no mask here has the name of an image, as a.png has that of a.jpg");
  }
  if (!unpaired.empty()) {
    monitor.warn(fmt::format("left out {} with no mask, such as {}",
                             count_of(unpaired.size(), "image"), unpaired.front().string()));
  }
}

// A feature's class is a name or a number. A number is the class's code, and with no file of
// classes also its name.
Label class_of_feature(const std::string& name, const Sources& sources, MaskKey& key) {
  const auto code = labelling::parse_code(name);
  const auto numbered = std::ranges::find_if(key.entries, [&](const MaskKey::Entry& entry) {
    return !entry.is_colour && code == entry.value;
  });
  if (numbered != key.entries.end()) return numbered->label;
  if (!sources.classes.empty()) return require_class(key.classes, name);
  const Label label = add_class(key.classes, code ? std::to_string(*code) : name);
  if (code) key.add_number(label, *code);
  return label;
}

void add_shapes(Collection& collection, const Sources& sources, Syllabus& syllabus,
                const Monitor& monitor) {
  const std::string path = sources.polygons.string();
  const auto features =
      collection.workers().call(requests::ReadFeatures{path, sources.field}, monitor);
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto& [name, shape] = features[i];
    if (name.empty() || shape.empty()) continue;
    try {
      syllabus.shapes.emplace_back(shape, class_of_feature(name, sources, syllabus.key));
    } catch (const UsageError& error) {
      throw UsageError(About(path), "feature {}: {}", i + 1, error.what());
    }
  }
  if (syllabus.shapes.empty()) throw Error(About(path), "holds no polygon or point with a class");
  if (const std::size_t unused = features.size() - syllabus.shapes.size()) {
    monitor.warn(fmt::format("{}: left out {} with no class, or with no polygon or point", path,
                             count_of(unused, "feature")));
  }
}

std::vector<fs::path> georeferenced_files(Collection& collection) {
  std::vector<std::string> files;
  if (collection.exists()) files = catalog::georeferenced_files(collection.read().database());
  if (files.empty()) {
    throw UsageError("the collection has no georeferenced raster; name some with --images");
  }
  return {files.begin(), files.end()};
}

// The marks on identical files make one lesson, or the same tiles would be taught and then tested.
void add_marks(Collection& collection, Syllabus& syllabus, Lessons& lessons) {
  std::vector<catalog::ClassMark> marks;
  std::map<catalog::ClassId, Label> labels;
  if (collection.exists()) {
    const Session session = collection.read();
    marks = catalog::read_class_marks(session.database());
    for (const catalog::StoredClass& each : catalog::read_classes(session.database())) {
      if (each.marks == 0) continue;
      labels[each.id] = add_class(syllabus.key.classes, each.name);
      syllabus.key.classes[labels[each.id]].id = each.id;
    }
  }
  if (marks.empty()) {
    throw UsageError("no tiles are marked; use `quadrat mark`, or give masks or polygons");
  }
  syllabus.last_mark = std::ranges::max(marks, {}, &catalog::ClassMark::id).id;
  std::map<std::string, fs::path> paths;
  for (const catalog::ClassMark& mark : marks) {
    const auto [known, is_new] = paths.try_emplace(mark.hash, mark.address.path);
    std::error_code ignored;
    if (known->second != mark.address.path && fs::exists(mark.address.path, ignored)) {
      known->second = mark.address.path;
    }
  }
  for (const catalog::ClassMark& mark : marks) {
    lessons[paths[mark.hash]].marks.push_back({mark, labels.at(mark.class_id)});
  }
}

void check(const Sources& sources) {
  if (!sources.masks.empty() && sources.images.empty()) {
    throw UsageError(About("masks"), "need --images, the pictures that they cover");
  }
  if (!sources.masks.empty() && sources.classes.empty()) {
    throw UsageError(About("masks"),
                     "need --classes, a CSV file with rows such as road,#6EC1E4 or road,3");
  }
  if (sources.masks.empty() && sources.polygons.empty() && !sources.images.empty()) {
    throw UsageError(About("images"), "need --masks or --polygons to say what they show");
  }
  std::vector<fs::path> paths = sources.images;
  if (!sources.masks.empty()) paths.push_back(sources.masks);
  for (const fs::path& path : paths) {
    if (std::error_code ignored; !fs::exists(path, ignored)) throw_system_error(path);
  }
}

}  // namespace

Syllabus plan_lessons(Collection& collection, const Sources& sources, const Monitor& monitor) {
  check(sources);
  Syllabus syllabus;
  if (!sources.classes.empty()) {
    syllabus.key = parse_mask_key(read_csv(collection, sources.classes, sources.encoding, monitor),
                                  sources.classes);
  }
  const bool only_marks = sources.masks.empty() && sources.polygons.empty();
  std::vector<fs::path> images;
  if (!only_marks) {
    images = sources.images.empty() ? georeferenced_files(collection)
                                    : media_files(collection, sources.images, monitor);
  }

  Lessons lessons;
  if (!sources.masks.empty()) pair_masks(collection, sources, images, lessons, monitor);
  if (!sources.polygons.empty()) {
    add_shapes(collection, sources, syllabus, monitor);
    for (const fs::path& image : images) lessons[image].has_polygons = true;
  }
  if (collection.exists()) {
    catalog::follow_renames(collection.read().database(), syllabus.key.classes);
  }
  if (uses_marks(sources)) add_marks(collection, syllabus, lessons);
  for (auto& [image, lesson] : lessons) {
    lesson.image = image;
    syllabus.lessons.push_back(std::move(lesson));
  }
  return syllabus;
}

}  // namespace quadrat::semantic
