#include "operations/duplicates/duplicate_contents.h"

#include <cstdlib>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "base/monitored_for.h"
#include "base/text.h"
#include "methods/copies/footage.h"
#include "methods/copies/groups.h"
#include "methods/copies/placement.h"
#include "protocol/requests/copies.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

constexpr std::int64_t kLongestPause = 600;  // seconds
constexpr std::size_t kMostSketchedFrames = 8;
constexpr int kSideSeenInThumbnail = 400;  // the file of a smaller picture shows little more

struct Subject {
  catalog::ContentId content = 0;
  std::string path;
  Size size;
  double duration = 0;
  std::optional<std::int64_t> taken;
  std::vector<double> key_times;  // one for a picture
};

// Shots from a tripod may differ in nothing else. A longer gap may be a corrected clock.
bool are_successive_shots(const Subject& a, const Subject& b) {
  return a.taken && b.taken && a.taken != b.taken && std::abs(*a.taken - *b.taken) < kLongestPause;
}

// As are the frames of a burst within one second, or of a time-lapse.
bool may_be_from_one_camera(const Subject& a, const Subject& b) {
  return a.taken && b.taken && a.size == b.size;
}

bool has_finer_detail(const Subject& subject) {
  return std::max(subject.size.width, subject.size.height) > kSideSeenInThumbnail;
}

// Groups contents of one kind.
class Examiner {
 public:
  Examiner(Collection& collection, catalog::Database& database, std::span<const Subject> subjects)
      : collection_(collection),
        database_(database),
        settings_(catalog::read_settings(database).extract),
        subjects_(subjects),
        sketches_(subjects.size()) {}

  std::vector<std::uint32_t> group(Kind kind, const Monitor& monitor) {
    run_steps("Reading", subjects_.size(), collection_.threads(), monitor,
              [&](std::size_t subject) { sketch(subject); });
    const auto judge = [&](copies::Pair pair, const Monitor& own) {
      return kind == Kind::video ? same_video(pair, own) : same_picture(pair, own);
    };
    auto groups = copies::group_copies(sketches_, {judge, collection_.threads()}, monitor);
    if (unchecked_pairs_ > 0) {
      monitor.warn(fmt::format("{} judged by thumbnails alone, since a file could not be read: {}",
                               count_of(unchecked_pairs_, "pair"), unchecked_cause_));
    }
    for (const std::string& warning : warnings_) monitor.warn(warning);
    return groups;
  }

 private:
  Bytes thumbnail(std::size_t subject, int frame) {
    const std::scoped_lock guard(mutex_);
    return catalog::read_thumbnail(database_, subjects_[subject].content, frame);
  }

  void sketch(std::size_t subject) {
    std::vector<int> frames(subjects_[subject].key_times.size());
    std::iota(frames.begin(), frames.end(), 0);
    for (const int frame : copies::evenly_chosen(frames, kMostSketchedFrames)) {
      auto reply = collection_.workers().call(
          requests::SketchThumbnail{subjects_[subject].path, thumbnail(subject, frame)});
      const auto landmarks = unpack<copies::Landmark>(Json::binary(std::move(reply.landmarks)));
      sketches_[subject].insert(sketches_[subject].end(), landmarks.begin(), landmarks.end());
    }
  }

  bool same_picture(copies::Pair pair, const Monitor& monitor) {
    const Subject& first = subjects_[pair.first];
    const Subject& second = subjects_[pair.second];
    if (are_successive_shots(first, second)) return false;
    const auto guess = copies::guess_placement(sketches_[pair.first], sketches_[pair.second]);
    if (!guess) return false;
    const auto found = collection_.workers().call(requests::CompareThumbnails{
        first.path, thumbnail(pair.first, 0), thumbnail(pair.second, 0), *guess});
    if (!found.map) return false;
    const bool is_in_doubt = (found.page_like || may_be_from_one_camera(first, second)) &&
                             has_finer_detail(first) && has_finer_detail(second);
    return !is_in_doubt || agree_up_close(first, second, *found.map, monitor);
  }

  // True if a file cannot be read, so that a drive that is away still shows its copies.
  bool agree_up_close(const Subject& first, const Subject& second, const copies::Affine& map,
                      const Monitor& monitor) {
    try {
      return collection_.workers().call(
          requests::ComparePictures{first.path, second.path, map, settings_}, monitor);
    } catch (const workers::Unavailable&) {
      throw;
    } catch (const Error& error) {
      const std::scoped_lock guard(mutex_);
      ++unchecked_pairs_;
      unchecked_cause_ = error.what();
      return true;
    }
  }

  // Two encodings need not have the same key frames, so the files themselves are compared.
  bool same_video(copies::Pair pair, const Monitor& monitor) {
    const Subject& first = subjects_[pair.first];
    const Subject& second = subjects_[pair.second];
    if (!copies::last_equally_long(first.duration, second.duration)) return false;
    std::vector<double> key_times = first.key_times;
    key_times.insert(key_times.end(), second.key_times.begin(), second.key_times.end());
    const auto times =
        copies::probe_times(std::move(key_times), std::min(first.duration, second.duration));
    try {
      return collection_.workers().call(requests::CompareVideos{first.path, second.path, times},
                                        monitor);
    } catch (const workers::Unavailable&) {
      throw;
    } catch (const Error& error) {
      const std::scoped_lock guard(mutex_);
      warnings_.insert(fmt::format("{} and {} may be copies, but one could not be read: {}",
                                   first.path, second.path, error.what()));
      return false;
    }
  }

  Collection& collection_;
  catalog::Database& database_;
  ExtractSettings settings_;
  std::span<const Subject> subjects_;
  std::vector<copies::Sketch> sketches_;
  std::mutex mutex_;  // for the database and the warnings
  std::set<std::string> warnings_;
  std::size_t unchecked_pairs_ = 0;
  std::string unchecked_cause_;  // of the last of them
};

Subject subject_of(catalog::Database& database, const catalog::File& file, const MediaInfo& info) {
  Subject subject{file.content, file.path, info.size, info.duration, info.taken, {}};
  for (const Frame& frame : catalog::read_frame_times(database, file.content)) {
    subject.key_times.push_back(frame.time);
  }
  return subject;
}

}  // namespace

std::unordered_map<catalog::ContentId, catalog::ContentId> group_contents(
    Collection& collection, catalog::Database& database, std::span<const catalog::File> files,
    const Monitor& monitor) {
  std::unordered_map<catalog::ContentId, catalog::ContentId> leaders;
  std::map<Kind, std::vector<Subject>> by_kind;
  for (const catalog::File& file : files) {
    monitor.check();
    if (!leaders.emplace(file.content, file.content).second) continue;
    const MediaInfo info = catalog::read_content(database, file.content).info;
    by_kind[info.kind].push_back(subject_of(database, file, info));
  }
  for (const auto& [kind, subjects] : by_kind) {
    const auto groups = Examiner(collection, database, subjects).group(kind, monitor);
    for (std::size_t i = 0; i < subjects.size(); ++i) {
      leaders[subjects[i].content] = subjects[groups[i]].content;
    }
  }
  return leaders;
}

}  // namespace quadrat
