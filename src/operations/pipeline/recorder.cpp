#include "operations/pipeline/recorder.h"

#include <algorithm>
#include <ranges>

#include "base/dates.h"
#include "base/files.h"
#include "base/text.h"
#include "methods/features/features.h"
#include "operations/analysis/progress.h"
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

// A file's own hash comes before those of its sidecars.
bool have_the_same_bytes(const catalog::Content& a, const catalog::Content& b) {
  return split(a.hash, '+').front() == split(b.hash, '+').front();
}

bool is_resave(catalog::Database& database, const catalog::Content& before,
               const catalog::Content& after, const ExtractSettings& settings) {
  if (have_the_same_bytes(before, after)) return true;
  std::vector<Frame> earlier = catalog::read_frames(database, before.id);
  std::vector<Frame> later = catalog::read_frames(database, after.id);
  if (!has_current_look(before, settings) && before.info.duration == after.info.duration) {
    keep_shared_times(earlier, later);  // its key frames may have been chosen by other rules
    keep_shared_times(later, earlier);
  }
  return before.info.size == after.info.size && !earlier.empty() &&
         std::ranges::equal(earlier, later, look_the_same);
}

// Whether the catalogue has these very frames, so that their other analyses still hold.
bool has_frames(catalog::Database& database, const catalog::Content& content, const Record& look) {
  const auto is_stored_as = [](const Frame& frame, const Frame& stored) {
    return std::tie(frame.time, frame.start, frame.end) ==
               std::tie(stored.time, stored.start, stored.end) &&
           std::ranges::includes(stored.vectors, frame.vectors);
  };
  return content.info.size == look.info.size &&
         std::ranges::equal(look.frames, catalog::read_frames(database, content.id), is_stored_as);
}

}  // namespace

void Recorder::record(catalog::Database& database, const Reading& reading) {
  if (reading.failure) {
    record_failure(database, reading);
    return;
  }
  const FoundFile& found = *reading.file;
  auto content = catalog::find_content(database, reading.hash);
  const bool is_new_content = !content;
  if (!content || !has_current_look(*content, settings_)) {
    content = record_look(database, reading, content);
  }
  catalog::remove_skipped(database, found.path);

  const auto old = catalog::find_file(database, found.path);
  const bool is_unchanged = old && old->content == content->id && !new_looks_.contains(content->id);
  if (!is_unchanged) changed_paths_.insert(found.path);
  if (!old) {
    record_arrival(database, found.path, *content);
  } else {
    ++(is_unchanged ? report_.unchanged : report_.updated);
  }
  // Known content under this name is another picture, however alike, as after renumbering.
  if (old && is_new_content) {
    const catalog::Content before = catalog::read_content(database, old->content);
    if (is_resave(database, before, *content, settings_)) {
      catalog::move_marks(database, before.hash, found.path, content->hash, found.path);
      catalog::note_resave(database, before.id, content->id);
    }
  }

  const std::int64_t date =
      content->info.taken.value_or(local_date(found.stamp.modified / catalog::Stamp::kPerSecond));
  if (is_unchanged && old->date == date && old->stamp.has_size_and_time_of(found.stamp)) {
    catalog::restamp_file(database, old->id, found.stamp);
  } else {
    catalog::write_file(database, {0, found.path, found.stamp, date, content->id});
  }
}

catalog::Content Recorder::record_look(catalog::Database& database, const Reading& reading,
                                       const std::optional<catalog::Content>& before) {
  const Record& look = reading.look.value();
  const catalog::ContentId id = catalog::write_content(database, reading.hash, look.info);
  if (!before || !has_frames(database, *before, look)) {
    catalog::write_frames(database, id, look.frames);
    if (before) new_looks_.insert(id);
  }
  for (const Analyser& analyser : analysers_for(settings_)) {
    const bool is_moments = analyser.output == Analyser::Output::moments;
    if (analyser.pass != IndexPass::first || (is_moments && look.info.kind != Kind::video))
      continue;
    catalog::replace_analysis(database, id,
                              analysis_by(analyser, settings_, look.info.takes_range()));
    const std::string& extractor = analyser.extractor.id;
    for (int i = 0; i < std::ssize(look.frames); ++i) {
      if (is_moments) {
        catalog::write_moments(database, id, i, extractor, reading.moments[i]);
      } else {
        catalog::write_vectors(database, id, i,
                               {{extractor, look.frames[i].vectors.at(extractor)}});
      }
    }
  }
  if (before) catalog::renew_files(database, id);
  for (const std::string& warning : look.info.warnings) {
    monitor_.warn(fmt::format("{}: {}", reading.file->path, warning));
  }
  return {.id = id, .hash = reading.hash, .info = look.info};
}

void Recorder::record_failure(catalog::Database& database, const Reading& reading) {
  const FoundFile& found = *reading.file;
  const auto& [cause, refused] = *reading.failure;
  const auto old = catalog::find_file(database, found.path);
  const bool is_no_picture = refused && !found.expected && !old && !reading.is_unread_picture;
  catalog::write_skipped(database, {found.path, is_no_picture ? "" : cause,
                                    refused ? attempt_at(found, settings_) : ""});
  // What was indexed stays, unless it is certain that the file now holds something else.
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

void Recorder::note_gains(std::span<const std::string> paths) {
  for (const std::string& path : paths) {
    if (report_.unchanged == 0 || !changed_paths_.insert(path).second) continue;
    --report_.unchanged;
    ++report_.updated;
  }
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
