#include "operations/query/moments.h"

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
std::vector<Candidate> shot_around(RowId lead, const NearestSearch& search) {
  const SearchIndex& index = search.items.index();
  const Segment::Row& own = index.row(lead);
  const auto [first, last] = search.items.facts(own.file).shot_of(own.frame);
  std::vector<Candidate> shot;
  for (int frame = first; frame <= last; ++frame) {
    const auto row = index.find({own.file, frame, -1});
    if (row && search.selection.allows(*row)) {
      shot.push_back({*row, search.metric.squared_distance(search.point, index.vector(*row))});
    }
  }
  std::ranges::stable_sort(shot, {}, &Candidate::dist2);
  return shot;
}

}  // namespace

std::vector<RowId> stretches_near(const NearestSearch& search, std::span<const Candidate> ranking) {
  std::set<RowId> rows;
  for (const Candidate& lead : ranking.first(std::min(ranking.size(), kLeads))) {
    const Segment::Row& row = search.items.index().row(lead.row);
    if (row.cell >= 0 || rows.contains(lead.row)) continue;
    if (search.items.facts(row.file).frames.empty()) continue;
    for (const Candidate& key : shot_around(lead.row, search)) {
      if (rows.size() < kMostStretches) rows.insert(key.row);
    }
  }
  return {rows.begin(), rows.end()};
}

std::optional<PackedMoments> packed_moments(Items& items, RowId row) {
  const Segment::Row& key = items.index().row(row);
  return catalog::read_moments(items.snapshot().database(), items.facts(key.file).content.id,
                               key.frame);
}

MomentSearch::MomentSearch(const NearestSearch& search, bool is_wanted) : search_(search) {
  const RowFormat& format = search.items.index().format;
  if (is_wanted && format.level() == Level::frames) {
    place_ = format.place_of(format.extractors().front().id);
  }
}

std::vector<Candidate> MomentSearch::run(std::size_t count, Pass& pass) {
  if (!place_) return search_.run(count, pass);
  std::vector<Candidate> ranking = search_.run(std::max(count, kLeads), pass);
  if (!std::exchange(has_looked_, true)) {
    // A moment may be within a distance that its key frame is not.
    NearestSearch unlimited = search_;
    unlimited.within = HUGE_VAL;
    const bool was_cut = ranking.size() < kLeads && std::isfinite(search_.within);
    look_into(was_cut ? unlimited.run(kLeads, pass) : ranking);
  }

  std::erase_if(ranking, [&](const Candidate& key) {
    const Candidate* best = best_of(key.row);
    return best != nullptr && best->time;
  });
  const auto keys = std::ssize(ranking);
  for (const auto& [row, best] : best_) {
    if (best.time && best.dist2 <= search_.within && search_.selection.allows(row)) {
      ranking.push_back(best);
    }
  }
  const auto before = [&](const auto& a, const auto& b) {
    return search_.items.ranks_before(a, b);
  };
  std::ranges::sort(ranking.begin() + keys, ranking.end(), before);
  std::ranges::inplace_merge(ranking, ranking.begin() + keys, before);
  ranking.resize(std::min(ranking.size(), count));
  pass.kept = ranking.size();
  return ranking;
}

const Candidate* MomentSearch::best_of(RowId row) const {
  const auto found = best_.find(row);
  return found != best_.end() ? &found->second : nullptr;
}

Probe MomentSearch::probe(std::size_t count, ExtractorSet needed) const {
  return {.point = {search_.point.begin(), search_.point.end()},
          .metric = search_.metric,
          .extractors = needed,
          .count = place_ ? std::max(count, kLeads) : count,
          .within = place_ ? HUGE_VAL : search_.within};
}

void MomentSearch::look_into(std::span<const Candidate> ranking) {
  for (const RowId row : stretches_near(search_, ranking)) {
    if (const auto packed = packed_moments(search_.items, row)) best_[row] = compare(row, *packed);
  }
}

// Moments have no vector of a model, so the model's part of the distance is taken to shrink as the
// rest does.
Candidate MomentSearch::compare(RowId row, const PackedMoments& packed) const {
  const std::span<const float> key_row = search_.items.index().vector(row);
  const auto key = key_row.subspan(place_->offset, place_->size);
  std::vector<float> differing(search_.point.begin(), search_.point.end());
  const auto picture_part = [&](std::span<const float> vector) {
    std::ranges::copy(vector, &differing[place_->offset]);
    return search_.metric.squared_distance(search_.point, differing);
  };

  Candidate best{row, search_.metric.squared_distance(search_.point, key_row)};
  const double of_key = picture_part(key);
  if (of_key == 0) return best;
  double nearest = kClearlyNearer * kClearlyNearer * of_key;
  for (const Moment& moment : unpack_moments(packed, key)) {
    if (const double part = picture_part(moment.vector); part < nearest) {
      nearest = part;
      best.time = moment.time;
    }
  }
  if (best.time) best.dist2 = nearest * (best.dist2 / of_key);
  return best;
}

}  // namespace quadrat
