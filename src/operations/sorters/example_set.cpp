#include "operations/sorters/example_set.h"

#include <algorithm>
#include <set>

#include "base/hash.h"
#include "base/text.h"
#include "operations/sorters/described_files.h"
#include "operations/teaching/picture_marks.h"
#include "storage/index/picture_vectors.h"
#include "storage/sources/file_types.h"

namespace quadrat::semantic {

namespace fs = std::filesystem;

ExampleSet::ExampleSet(Collection& collection, const Monitor& monitor)
    : collection_(collection),
      monitor_(monitor),
      settings_(collection.settings().extract),
      vectors_(0, telling_extractor(settings_).dim()) {}

void ExampleSet::add_subfolders_of(const fs::path& folder) {
  std::error_code error;
  if (!fs::is_directory(folder, error)) {
    throw UsageError(About(folder), "is not a folder; name one with a subfolder for each class");
  }
  std::set<fs::path> subfolders;
  std::size_t loose = 0;
  const fs::directory_iterator entries(folder, error);
  if (error) throw Error(About(folder), "{}", error.message());
  for (const fs::directory_entry& entry : entries) {
    const fs::path& path = entry.path();
    if (!entry.is_directory(error)) {
      const FileType type = type_by_name(path);
      loose +=
          type == FileType::picture || type == FileType::raw_picture || type == FileType::video;
    } else if (!is_clutter_folder(path) && path != collection_.folder()) {
      subfolders.insert(path);
    }
  }
  if (loose > 0) {
    monitor_.warn(
        fmt::format("{}: left out {} in no subfolder", folder.string(), count_of(loose, "file")));
  }
  // Each is scanned by its own name, since a scan follows no link to a folder.
  for (const fs::path& subfolder : subfolders) {
    add_files(subfolder.filename(), media_files(collection_, {&subfolder, 1}, monitor_));
  }
}

void ExampleSet::add_files(const std::string& class_name, std::span<const fs::path> files) {
  TileClass named{class_name};
  catalog::follow_renames(collection_.read().database(), {&named, 1});
  const Label label = add_class(classes_, named.name);
  const auto add_batch = [&](const std::vector<DescribedFile>& batch) {
    for (const auto& [outline, vectors, failure] : batch) {
      if (!failure.empty()) monitor_.warn(fmt::format("{}: {}", outline.path.string(), failure));
      for (std::size_t frame = 0; frame < vectors.rows; ++frame) {
        add(vectors[frame], {label, outline.address(frame)},
            catalog::band_settings_for(outline.info, settings_));
      }
    }
  };
  describe_files(collection_, telling_extractor(settings_), files, monitor_, add_batch);
}

void ExampleSet::add_marks() {
  renew_picture_marks(collection_, monitor_);
  const Session session = collection_.read();
  const std::vector<catalog::StoredClass> known = catalog::read_classes(session.database());
  std::vector<catalog::ClassMark> marks = catalog::read_class_marks(session.database());
  std::ranges::sort(marks, {}, &catalog::ClassMark::precedence);
  std::vector<Address> lost;
  for (const catalog::ClassMark& mark : marks) {
    if (mark.address.region) continue;
    const TileClass& marked = *std::ranges::find(known, mark.class_id, &TileClass::id);
    const Label label = add_class(classes_, marked.name);
    classes_[label].id = marked.id;
    if (const auto kept = kept_picture(session.database(), mark.id, settings_)) {
      add(kept->vectors, {label, mark.address}, kept->band_settings);
    } else {
      lost.push_back(mark.address);
    }
  }
  if (lost.empty()) return;
  monitor_.warn(fmt::format("left out {} that cannot be read with today's settings, such as {}",
                            count_of(lost.size(), "marked picture"), to_string(lost.front())));
}

bool ExampleSet::holds(std::span<const float> vector) const {
  return rows_.contains(checksum(std::as_bytes(vector)));
}

void ExampleSet::add(std::span<const float> vector, const Entry& entry,
                     const std::string& band_settings) {
  if (!band_settings.empty()) band_settings_ = band_settings;
  const auto [place, is_new] = rows_.emplace(checksum(std::as_bytes(vector)), entries_.size());
  if (is_new) {
    vectors_.append(vector);
    entries_.push_back(entry);
    return;
  }
  const Entry earlier = std::exchange(entries_[place->second], entry);
  if (earlier.label == entry.label || earlier.item == entry.item) return;
  monitor_.warn(fmt::format("{} ({}) looks exactly like {} ({}), so both count as {}",
                            to_string(earlier.item), classes_[earlier.label].name,
                            to_string(entry.item), classes_[entry.label].name,
                            classes_[entry.label].name));
}

ExampleSet::Lesson ExampleSet::lesson() const {
  Lesson lesson{.examples = {vectors_}, .band_settings = band_settings_};
  std::vector<Label> labels(classes_.size());
  for (std::size_t c = 0; c < classes_.size(); ++c) {
    labels[c] = static_cast<Label>(lesson.classes.size());
    if (std::ranges::count(entries_, c, &Entry::label) > 0) {
      lesson.classes.push_back(classes_[c]);
    } else {
      monitor_.warn(fmt::format("left out the class {}, which has no picture", classes_[c].name));
    }
  }
  if (lesson.classes.size() < 2) {
    throw UsageError(
        "sorting needs pictures of at least two classes: a subfolder of --folders for each, or "
        "marks on whole pictures");
  }
  std::map<fs::path, std::size_t> sources;
  for (const auto& [label, item] : entries_) {
    lesson.examples.labels.push_back(labels[label]);
    lesson.examples.sources.push_back(sources.emplace(item.path, sources.size()).first->second);
  }
  return lesson;
}

}  // namespace quadrat::semantic
