#include "operations/pipeline/recorder.h"

#include <algorithm>
#include <ranges>

#include "base/dates.h"
#include "base/files.h"
#include "methods/features/features.h"
#include "quadrat/base/version.h"
#include "storage/catalog/marks.h"

namespace quadrat {
namespace {

// Near enough for a file that was saved again, as some programs do to edit its metadata.
bool look_the_same(const Frame& a, const Frame& b) {
  constexpr double kTolerance = 0.03;
  const auto x = a.vectors.find(features::picture_extractor().id);
  const auto y = b.vectors.find(features::picture_extractor().id);
  if (x == a.vectors.end() || y == b.vectors.end()) return false;
  double difference = 0;
  double length = 0;
  for (std::size_t i = 0; i < x->second.size(); ++i) {
    difference += (x->second[i] - y->second[i]) * (x->second[i] - y->second[i]);
    length += x->second[i] * x->second[i];
  }
  return difference <= kTolerance * kTolerance * length;
}

void keep_shared_times(std::vector<Frame>& frames, std::span<const Frame> others) {
  std::erase_if(frames, [&](const Frame& frame) {
    return !std::ranges::binary_search(others, frame.time, {}, &Frame::time);
  });
}

void follow_resave(catalog::Database& database, const catalog::File& old,
                   const catalog::Content& content) {
  const catalog::Content before = catalog::read_content(database, old.content);
  std::vector<Frame> earlier = catalog::read_frames(database, before.id);
  std::vector<Frame> later = catalog::read_frames(database, content.id);
  if (before.recipe.lacks_moments && before.info.duration == content.info.duration) {
    keep_shared_times(earlier, later);  // its key frames were chosen by other rules
    keep_shared_times(later, earlier);
  }
  if (before.info.size == content.info.size && !earlier.empty() &&
      std::ranges::equal(earlier, later, look_the_same)) {
    catalog::move_marks(database, before.hash, old.path, content.hash, old.path);
  }
}

}  // namespace

std::string attempt_at(const FoundFile& file, const catalog::Recipe& recipe) {
  return fmt::format("{} {} {} {} {} {}", kVersion, file.expected, file.stamp.size,
                     file.stamp.modified, recipe.band_settings.value_or(""), recipe.extractors);
}

void Recorder::record(catalog::Database& database, const Reading& reading) {
  if (!reading.cause.empty()) {
    record_failure(database, reading);
    return;
  }
  const FoundFile& found = *reading.file;
  const auto old = catalog::find_file(database, found.path);
  auto content = catalog::find_content(database, reading.hash);
  const bool is_new_content = !content;
  if (!content || !content->recipe.satisfies(recipe_)) {
    content = catalog::write_content(database, reading.hash, recipe_, reading.record);
    for (const std::string& warning : content->info.warnings) {
      monitor_.warn(fmt::format("{}: {}", found.path, warning));
    }
  }

  if (!old) {
    record_arrival(database, found.path, *content);
  } else if (old->content != content->id) {
    ++report_.updated;
    // Known content under this name is another picture, however alike, as after renumbering.
    if (is_new_content) follow_resave(database, *old, *content);
  } else {
    // With the same stamp, it can only have been read again for new settings.
    ++(old->stamp == found.stamp ? report_.updated : report_.unchanged);
  }
  const auto modified = local_date(found.stamp.modified / catalog::Stamp::kPerSecond);
  catalog::write_file(database, {.path = found.path,
                                 .stamp = found.stamp,
                                 .date = content->info.taken.value_or(modified),
                                 .content = content->id});
  catalog::remove_skipped(database, found.path);
}

void Recorder::record_failure(catalog::Database& database, const Reading& reading) {
  const FoundFile& found = *reading.file;
  const bool refused = reading.outcome == Reading::Outcome::refused;
  const std::string reason = refused && !found.expected ? "" : reading.cause;
  catalog::write_skipped(database, {found.path, reason, refused ? attempt_at(found, recipe_) : ""});

  // What was indexed stays, unless it is certain that the file now holds something else.
  const auto old = catalog::find_file(database, found.path);
  if (old && refused && catalog::read_content(database, old->content).hash != reading.hash) {
    catalog::remove_file(database, found.path);
    ++report_.removed;
  }
}

void Recorder::record_arrival(catalog::Database& database, const std::string& path,
                              const catalog::Content& content) {
  std::vector<std::string> none;
  std::vector<std::string>* vanished = &none;
  if (const auto known = vanished_paths_.find(content.id); known != vanished_paths_.end()) {
    vanished = &known->second;
  } else if (auto copies = catalog::files_with_content(database, content.id); !copies.empty()) {
    vanished = &vanished_paths_[content.id];  // kept, or n copies would cost n² look-ups
    for (const catalog::File& copy : std::views::reverse(copies)) {
      if (absences_.has_vanished(database, copy.path)) vanished->push_back(copy.path);
    }
  }
  if (vanished->empty()) {
    ++report_.added;
    return;
  }
  ++report_.moved;
  catalog::remove_file(database, vanished->back());
  catalog::move_marks(database, content.hash, vanished->back(), content.hash, path);
  vanished->pop_back();
}

void Recorder::finish(catalog::Database& database) {
  for (const std::string& root : absences_.moved_roots()) {
    for (const catalog::File& file : catalog::files_under(database, root)) {
      const auto copies = catalog::files_with_content(database, file.content);
      if (std::ranges::all_of(copies, [&](const auto& copy) { return is_within(copy.path, root); }))
        continue;
      catalog::remove_file(database, file.path);
      ++report_.removed;
    }
  }
}

}  // namespace quadrat
