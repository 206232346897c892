#include "operations/ranking/moments.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "records/moments.h"

namespace quadrat {
namespace {

constexpr std::size_t kMostStretches = 1000;

// A key frame has a stored thumbnail and exact vectors, so a moment must be clearly nearer.
constexpr double kClearlyNearer = 0.85;

// The selected key frames in the shot of `lead`, nearest first.
std::vector<Candidate> shot_around(RowId lead, const RowDistance& distance) {
  Items& items = distance.scope().items();
  const Segment::Row& own = items.index().row(lead);
  const auto [first, last] = items.facts(own.file).shot_of(own.frame);
  std::vector<Candidate> shot;
  for (int frame = first; frame <= last; ++frame) {
    const auto row = items.index().find({own.file, frame, -1});
    if (row && distance.scope().selection().allows(*row)) shot.push_back({*row, distance.of(*row)});
  }
  std::ranges::stable_sort(shot, {}, &Candidate::dist2);
  return shot;
}

}  // namespace

std::vector<RowId> stretches_near(const RowDistance& distance, std::span<const Candidate> ranking) {
  Items& items = distance.scope().items();
  std::set<RowId> rows;
  for (const Candidate& lead : ranking.first(std::min(ranking.size(), kLeads))) {
    const Segment::Row& row = items.index().row(lead.row);
    if (row.cell >= 0 || rows.contains(lead.row) || items.facts(row.file).frames.empty()) continue;
    for (const Candidate& key : shot_around(lead.row, distance)) {
      if (rows.size() < kMostStretches) rows.insert(key.row);
    }
  }
  return {rows.begin(), rows.end()};
}

MomentSearch::MomentSearch(const RowDistance& distance, bool is_wanted) : distance_(distance) {
  const RowFormat& format = distance.scope().items().index().format;
  if (is_wanted && distance.has_aim() && format.level() == Level::frames) {
    place_ = format.place_of(format.extractors().front().id);
  }
}

std::vector<Candidate> MomentSearch::nearest(const Limits& limits, Pass& pass) {
  if (!place_) return distance_.nearest(limits, pass);
  std::vector<Candidate> ranking =
      distance_.nearest({std::max(limits.count, kLeads), limits.within}, pass);
  if (!std::exchange(has_looked_, true)) {
    // A moment may be within a distance that its key frame is not.
    const bool was_cut = ranking.size() < kLeads && std::isfinite(limits.within);
    look_into(was_cut ? distance_.nearest({kLeads}, pass) : ranking);
  }

  std::erase_if(ranking, [&](const Candidate& key) {
    const Candidate* best = best_of(key.row);
    return best != nullptr && best->time;
  });
  const Scope& scope = distance_.scope();
  std::vector<Candidate> moments;
  for (const auto& [row, best] : best_) {
    if (best.time && best.dist2 <= limits.within && scope.selection().allows(row)) {
      moments.push_back(best);
    }
  }
  scope.items().sort(moments);
  scope.items().merge(ranking, moments, limits.count);
  return ranking;
}

const Candidate* MomentSearch::best_of(RowId row) const {
  const auto found = best_.find(row);
  return found != best_.end() ? &found->second : nullptr;
}

void MomentSearch::look_into(std::span<const Candidate> ranking) {
  Items& items = distance_.scope().items();
  for (const RowId row : stretches_near(distance_, ranking)) {
    if (const auto packed = items.moments(items.index().row(row))) {
      best_[row] = compare(row, *packed);
    }
  }
}

// Moments have no vector of a model, so the model's part of the distance is taken to shrink as the
// rest does.
Candidate MomentSearch::compare(RowId row, const PackedMoments& packed) const {
  const Probe& probe = distance_.probe_for(row);
  const std::span<const float> key_row = distance_.scope().items().index().vector(row);
  const auto key = key_row.subspan(place_->offset, place_->size);
  std::vector<float> differing = probe.point;
  const auto picture_part = [&](std::span<const float> vector) {
    std::ranges::copy(vector, &differing[place_->offset]);
    return probe.metric.squared_distance(probe.point, differing);
  };

  const double whole = probe.metric.squared_distance(probe.point, key_row);
  Candidate best{row, distance_.of(row, whole)};
  const double of_key = picture_part(key);
  if (of_key == 0) return best;
  double nearest = kClearlyNearer * kClearlyNearer * of_key;
  for (const Moment& moment : unpack_moments(packed, key)) {
    if (const double part = picture_part(moment.vector); part < nearest) {
      nearest = part;
      best.time = moment.time;
    }
  }
  if (best.time) best.dist2 = distance_.of(row, nearest * (whole / of_key));
  return best;
}

}  // namespace quadrat
