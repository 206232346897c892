#include "quadrat/search/likeness.h"

#include <cstdlib>
#include <map>
#include <mutex>
#include <numeric>
#include <set>

#include "quadrat/base/json.h"
#include "quadrat/base/parallel.h"
#include "quadrat/copies/footage.h"
#include "quadrat/copies/groups.h"
#include "quadrat/copies/placement.h"

namespace quadrat {
namespace {

constexpr std::int64_t kLongestPause = 600;  // seconds
constexpr std::size_t kMostSketchedFrames = 8;
constexpr std::size_t kSketchesBetweenReports = 64;  // for each thread

struct Subject {
  catalog::ContentId content = 0;
  std::string path;
  double duration = 0;
  std::optional<std::int64_t> taken;
  std::vector<double> key_times;  // one for a picture
};

// Shots from a tripod may differ in nothing else. A longer gap may be a corrected clock.
bool are_successive_shots(const Subject& a, const Subject& b) {
  return a.taken && b.taken && a.taken != b.taken && std::abs(*a.taken - *b.taken) < kLongestPause;
}

// Groups contents of one kind.
class Examiner {
 public:
  Examiner(Collection& collection, catalog::Database& database, std::span<const Subject> subjects)
      : collection_(collection),
        database_(database),
        subjects_(subjects),
        sketches_(subjects.size()) {}

  std::vector<std::uint32_t> group(Kind kind, const Monitor& monitor) {
    sketch_all(monitor);
    copies::GroupOptions options{.are_copies =
                                     [&](copies::Pair pair) {
                                       return kind == Kind::video ? same_video(pair)
                                                                  : same_picture(pair);
                                     },
                                 .threads = collection_.threads()};
    if (kind == Kind::video) options.pairs_between_reports = 2;
    auto groups = copies::group_copies(sketches_, options, monitor);
    for (const std::string& warning : warnings_) monitor.warn(warning);
    return groups;
  }

 private:
  Json thumbnail(std::size_t subject, int frame) {
    const std::scoped_lock guard(mutex_);
    return Json::binary(catalog::read_thumbnail(database_, subjects_[subject].content, frame));
  }

  void sketch(std::size_t subject) {
    std::vector<int> frames(subjects_[subject].key_times.size());
    std::iota(frames.begin(), frames.end(), 0);
    for (const int frame : copies::evenly_chosen(frames, kMostSketchedFrames)) {
      const auto landmarks = unpack<copies::Landmark>(collection_.workers().call(
          "sketch", {{"path", subjects_[subject].path}, {"thumbnail", thumbnail(subject, frame)}}));
      sketches_[subject].insert(sketches_[subject].end(), landmarks.begin(), landmarks.end());
    }
  }

  void sketch_all(const Monitor& monitor) {
    const std::size_t step = kSketchesBetweenReports * thread_count(collection_.threads());
    for (std::size_t first = 0; first < subjects_.size(); first += step) {
      monitor.progress("Reading", static_cast<double>(first),
                       static_cast<double>(subjects_.size()));
      parallel_for(std::min(step, subjects_.size() - first), collection_.threads(),
                   [&](std::size_t i) { sketch(first + i); });
    }
  }

  bool same_picture(copies::Pair pair) {
    if (are_successive_shots(subjects_[pair.first], subjects_[pair.second])) return false;
    const auto guess = copies::guess_placement(sketches_[pair.first], sketches_[pair.second]);
    if (!guess) return false;
    return collection_.workers().call("compare_pictures", {{"path", subjects_[pair.first].path},
                                                           {"first", thumbnail(pair.first, 0)},
                                                           {"second", thumbnail(pair.second, 0)},
                                                           {"guess", pack(std::vector{*guess})}});
  }

  // Two encodings need not have the same key frames, so the files themselves are compared.
  bool same_video(copies::Pair pair) {
    const Subject& first = subjects_[pair.first];
    const Subject& second = subjects_[pair.second];
    if (!copies::last_equally_long(first.duration, second.duration)) return false;
    std::vector<double> key_times = first.key_times;
    key_times.insert(key_times.end(), second.key_times.begin(), second.key_times.end());
    const auto times =
        copies::probe_times(std::move(key_times), std::min(first.duration, second.duration));
    try {
      return collection_.workers().call(
          "compare_videos", {{"path", first.path}, {"other_path", second.path}, {"times", times}});
    } catch (const Error& error) {
      const std::scoped_lock guard(mutex_);
      warnings_.insert(fmt::format("{} and {} may be copies, but one could not be read: {}",
                                   first.path, second.path, error.what()));
      return false;
    }
  }

  Collection& collection_;
  catalog::Database& database_;
  std::span<const Subject> subjects_;
  std::vector<copies::Sketch> sketches_;
  std::mutex mutex_;  // for the database and the warnings
  std::set<std::string> warnings_;
};

Subject subject_of(catalog::Database& database, const catalog::File& file, const MediaInfo& info) {
  Subject subject{file.content, file.path, info.duration, info.taken, {}};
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
