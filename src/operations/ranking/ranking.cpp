#include "operations/ranking/ranking.h"

#include <algorithm>
#include <chrono>

#include "methods/feedback/feedback.h"
#include "operations/ranking/clips.h"
#include "operations/ranking/folding.h"

namespace quadrat {
namespace {

// How much of the first layer's ranking the automatic cut looks at.
constexpr std::size_t kCutHead = 2000;

std::vector<RowId> rows_of(std::span<const Candidate> candidates) {
  std::vector<RowId> rows;
  std::ranges::transform(candidates, std::back_inserter(rows), &Candidate::row);
  return rows;
}

std::vector<Candidate> timed(Pass& pass, const auto& rank) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<Candidate> ranking = rank();
  pass.seconds += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return ranking;
}

void cut_automatically(std::vector<Candidate>& ranking, std::size_t at_least) {
  std::vector<double> distances;
  distances.reserve(ranking.size());
  for (const Candidate& candidate : ranking) distances.push_back(std::sqrt(candidate.dist2));
  ranking.resize(std::min(ranking.size(), feedback::automatic_cut(distances, at_least)));
}

}  // namespace

Ranking::Ranking(Scope& scope, const NearestSearch& search, const Measure& measure,
                 LabelDistance* labels, const Query& query)
    : scope_(scope), measure_(measure), query_(query) {
  const auto add = [&](std::span<const Probe> aim) {
    parts_.emplace_back(RowDistance(scope, search, aim, labels, measure.label_weight),
                        measure.finds_moments);
  };
  if (measure.aims.empty()) add({});
  std::ranges::for_each(measure.aims, add);
}

Limits Ranking::limits(std::size_t count) const {
  const double within = query_.within.value_or(HUGE_VAL);
  // Whatever has a printed distance of `within` passes, however squaring rounds.
  return {count, within * within * (1 + 1e-15), query_.first_layer_only};
}

void Ranking::keep_survivors(Pass& pass) {
  if (query_.keep) {
    const std::size_t count = query_.keep->count;
    Limits first_layer = limits(count > 0 ? count : std::max<std::size_t>(kCutHead, query_.k));
    first_layer.first_layer_only = true;
    survivors_ = timed(pass, [&] { return distance().nearest(first_layer, pass); });
    if (count == 0) cut_automatically(survivors_, query_.k);
  } else {
    survivors_ = shortlist(kMostHits, pass);
  }
  pass.kept = survivors_.size();
  // Of a clip, whole files survive, and a hit needs all their rows.
  if (!measure_.is_clip()) scope_.keep_only(rows_of(survivors_));
}

std::vector<Address> Ranking::survivors() const {
  Items& items = scope_.items();
  std::vector<Address> addresses;
  for (const Candidate& survivor : survivors_) {
    Address address = items.address(items.index().row(survivor.row));
    const Candidate* best = parts_.front().best_of(survivor.row);
    if (best != nullptr && best->time) address.time = best->time;
    addresses.push_back(measure_.is_clip() ? Address{address.path} : std::move(address));
  }
  return addresses;
}

std::vector<Candidate> Ranking::shortlist(std::size_t count, Pass& pass) {
  depth_ = std::max(count, kLeads);
  std::vector<Candidate> rows = timed(pass, [&] {
    return measure_.is_clip() ? nearest_to_clip(parts_, limits(count), depth_, pass)
                              : parts_.front().nearest(limits(count), pass);
  });
  last_rows_ = rows_of(rows);
  pass.kept = rows.size();
  return rows;
}

std::optional<Candidate> Ranking::fold(const Candidate& candidate,
                                       std::span<const Candidate> earlier) const {
  if (measure_.aims.size() != 1) return candidate;
  return quadrat::fold(candidate, earlier, parts_.front());
}

}  // namespace quadrat
