#include "operations/duplicates/examiner.h"

#include <cstdlib>
#include <numeric>

#include "base/monitored_for.h"
#include "base/text.h"
#include "methods/copies/footage.h"
#include "methods/copies/placement.h"
#include "protocol/requests/copies.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

using copies::Balance;
using copies::Merit;
using copies::Pair;

constexpr std::int64_t kLongestPause = 600;  // seconds
constexpr std::size_t kMostSketchedFrames = 8;
constexpr int kSideSeenInThumbnail = 400;  // the file of a smaller picture shows little more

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

requests::VideoPair videos_of(const Subject& first, const Subject& second) {
  return {first.path, second.path, first.duration, second.duration};
}

// The result of `work`, unless a file cannot be read: then that of `instead(error)`.
auto unless_unreadable(const auto& work, const auto& instead) -> decltype(work()) {
  try {
    return work();
  } catch (const workers::Unavailable&) {
    throw;
  } catch (const Error& error) {
    return instead(error);
  }
}

}  // namespace

Examiner::Examiner(Collection& collection, catalog::Database& database,
                   std::span<const Subject> subjects)
    : collection_(collection),
      database_(database),
      settings_(catalog::read_settings(database).extract),
      subjects_(subjects),
      sketches_(subjects.size()) {}

// One kind at a time, or the stills from a video would take the place of its copies as suspects.
std::vector<copies::Cluster> Examiner::find_clusters(const Monitor& monitor) {
  run_steps("Reading", subjects_.size(), collection_.threads(), monitor,
            [&](std::size_t subject) { sketch(subject); });
  std::vector<copies::Cluster> clusters;
  for (std::uint32_t first = 0, end = 0; first < subjects_.size(); first = end) {
    while (end < subjects_.size() && subjects_[end].kind == subjects_[first].kind) ++end;
    const auto judge = [&](Pair pair, const Monitor& own) {
      return are_copies(first + pair.first, first + pair.second, own);
    };
    for (copies::Cluster& cluster :
         copies::find_clusters(std::span(sketches_).subspan(first, end - first),
                               {judge, collection_.threads()}, monitor)) {
      for (std::uint32_t& subject : cluster) subject += first;
      clusters.push_back(std::move(cluster));
    }
  }
  return clusters;
}

bool Examiner::are_copies(std::uint32_t first, std::uint32_t second, const Monitor& monitor) {
  return first == second ||
         !verdict_on({std::min(first, second), std::max(first, second)}, monitor).maps.empty();
}

Balance Examiner::weigh(std::uint32_t first, std::uint32_t second, const Monitor& monitor) {
  if (first == second) return {};
  if (first > second) return weigh(second, first, monitor).swapped();
  const Pair pair{first, second};
  const Verdict verdict = verdict_on(pair, monitor);
  if (verdict.balance) return *verdict.balance;
  Balance balance = weigh_files(pair, verdict, monitor);
  const std::scoped_lock guard(mutex_);
  verdicts_[pair].balance = balance;
  return balance;
}

void Examiner::report(const Monitor& monitor) const {
  if (unchecked_pairs_ > 0) {
    monitor.warn(fmt::format("{} judged by thumbnails alone, since a file could not be read: {}",
                             count_of(unchecked_pairs_, "pair"), unchecked_cause_));
  }
  for (const std::string& warning : warnings_) monitor.warn(warning);
}

void Examiner::sketch(std::size_t subject) {
  std::vector<int> frames(subjects_[subject].frame_times.size());
  std::iota(frames.begin(), frames.end(), 0);
  for (const int frame : copies::evenly_chosen(frames, kMostSketchedFrames)) {
    auto reply = collection_.workers().call(
        requests::SketchThumbnail{subjects_[subject].path, thumbnail(subject, frame)});
    const auto landmarks = unpack<copies::Landmark>(Json::binary(std::move(reply.landmarks)));
    sketches_[subject].insert(sketches_[subject].end(), landmarks.begin(), landmarks.end());
  }
}

Bytes Examiner::thumbnail(std::size_t subject, int frame) {
  const std::scoped_lock guard(mutex_);
  return catalog::read_thumbnail(database_, subjects_[subject].content, frame);
}

Examiner::Verdict Examiner::verdict_on(Pair pair, const Monitor& monitor) {
  std::unique_lock lock(mutex_);
  if (const auto known = verdicts_.find(pair); known != verdicts_.end()) return known->second;
  lock.unlock();
  Verdict verdict = subjects_[pair.first].kind == Kind::video ? judge_videos(pair, monitor)
                                                              : judge_pictures(pair, monitor);
  lock.lock();
  return verdicts_.emplace(pair, std::move(verdict)).first->second;
}

Examiner::Verdict Examiner::judge_pictures(Pair pair, const Monitor& monitor) {
  const Subject& first = subjects_[pair.first];
  const Subject& second = subjects_[pair.second];
  const std::size_t pages = first.frame_times.size();
  if (pages != second.frame_times.size() || are_successive_shots(first, second)) return {};
  std::optional<copies::Affine> guess;  // the sketch of several pages places none of them
  if (pages == 1) {
    guess = copies::guess_placement(sketches_[pair.first], sketches_[pair.second]);
    if (!guess) return {};
  }

  Verdict verdict;
  bool is_in_doubt = may_be_from_one_camera(first, second);
  for (int page = 0; std::cmp_less(page, pages); ++page) {
    const requests::CompareThumbnails request{first.path, thumbnail(pair.first, page),
                                              thumbnail(pair.second, page), guess};
    const auto found = collection_.workers().call(request);
    const bool is_same_blank_page = pages > 1 && request.first == request.second;
    if (!found.map && !is_same_blank_page) return {};
    verdict.maps.push_back(found.map.value_or(copies::Affine{}));
    is_in_doubt |= found.page_like;
    if (found.each_shows_more) verdict.balance = Balance::mutual(Merit::area);
  }
  if (!is_in_doubt || !has_finer_detail(first) || !has_finer_detail(second)) return verdict;

  const requests::ComparePictures request{{first.path, second.path, verdict.maps, settings_}};
  const bool agree =
      unless_unreadable([&] { return collection_.workers().call(request, monitor); },
                        [&](const Error& error) {
                          const std::scoped_lock guard(mutex_);
                          ++unchecked_pairs_;
                          unchecked_cause_ = error.what();
                          return true;  // so that a drive that is away still shows its copies
                        });
  return agree ? verdict : Verdict{};
}

// Two encodings need not have the same key frames, so the files themselves are compared.
Examiner::Verdict Examiner::judge_videos(Pair pair, const Monitor& monitor) {
  const Subject& first = subjects_[pair.first];
  const Subject& second = subjects_[pair.second];
  if (!copies::last_equally_long(first.duration, second.duration)) return {};
  std::vector<double> key_times = first.frame_times;
  key_times.insert(key_times.end(), second.frame_times.begin(), second.frame_times.end());
  const requests::CompareVideos request{
      videos_of(first, second),
      copies::probe_times(std::move(key_times), std::min(first.duration, second.duration))};
  const auto map = unless_unreadable(
      [&] { return collection_.workers().call(request, monitor).map; },
      [&](const Error& error) {
        const std::scoped_lock guard(mutex_);
        warnings_.insert(fmt::format("{} and {} may be copies, but one could not be read: {}",
                                     first.path, second.path, error.what()));
        return std::nullopt;
      });
  return map ? Verdict{{*map}} : Verdict{};
}

Balance Examiner::weigh_files(Pair pair, const Verdict& verdict, const Monitor& monitor) {
  const Subject& first = subjects_[pair.first];
  const Subject& second = subjects_[pair.second];
  workers::Pool& workers = collection_.workers();
  return unless_unreadable(
      [&] {
        if (first.kind == Kind::video) {
          return workers.call(requests::WeighVideos{videos_of(first, second), verdict.maps.at(0)},
                              monitor);
        }
        return workers.call(
            requests::WeighPictures{{first.path, second.path, verdict.maps, settings_}}, monitor);
      },
      [&](const Error& error) {
        const std::scoped_lock guard(mutex_);
        warnings_.insert(fmt::format("{} and {} are both kept, since one could not be read: {}",
                                     first.path, second.path, error.what()));
        return Balance::mutual(Merit::unchecked);
      });
}

}  // namespace quadrat
