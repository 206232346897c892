#include "operations/ranking/row_distance.h"

#include <algorithm>

#include "operations/ranking/threshold.h"

namespace quadrat {

const Probe& RowDistance::probe_for(RowId row) const {
  if (aim_.size() == 1) return aim_.front();
  const auto probe = std::ranges::find(aim_, scope_.analyses_of(row), &Probe::analyses);
  return probe != aim_.end() ? *probe : aim_.front();
}

double RowDistance::of(RowId row) const {
  if (!has_aim()) return of_labels(row);
  const Probe& probe = probe_for(row);
  return of(row, probe.metric.squared_distance(probe.point, scope_.items().index().vector(row)));
}

double RowDistance::of(RowId row, double dist2) const {
  return probe_for(row).to_complete(dist2) + of_labels(row);
}

std::vector<Candidate> RowDistance::nearest(const Limits& limits, Pass& pass) const {
  if (labels_ == nullptr) return nearest_to_aim(limits, pass);
  const auto nearest_labels = [&](std::size_t count) {
    return labels_->nearest(count, scope_.selection());
  };
  if (!has_aim()) {
    std::vector<Candidate> ranking = nearest_labels(limits.count);
    std::erase_if(ranking, [&](const Candidate& row) { return row.dist2 > limits.within; });
    return ranking;
  }
  const auto nearest_vectors = [&](std::size_t count) {
    return nearest_to_aim({.count = count, .first_layer_only = limits.first_layer_only}, pass);
  };
  return nearest_by_sum({.terms = {{1, nearest_vectors}, {label_weight_, nearest_labels}},
                         .measure = [&](RowId row) { return Candidate{row, of(row)}; }},
                        limits, scope_.items());
}

std::vector<Candidate> RowDistance::nearest_to_aim(const Limits& limits, Pass& pass) const {
  constexpr double kRounding = 1 + 1e-9;
  std::vector<Candidate> ranking;
  for (const Probe& probe : aim_) {
    const double reach = ranking.size() == limits.count ? ranking.back().dist2 : limits.within;
    Limits own = limits;
    own.within = kRounding * probe.to_complete.inverse()(reach);
    std::vector<Candidate> rows = search_.run(probe, scope_.having(probe.analyses), own, pass);
    for (Candidate& candidate : rows) candidate.dist2 = probe.to_complete(candidate.dist2);
    std::erase_if(rows, [&](const Candidate& row) { return row.dist2 > limits.within; });
    scope_.items().sort(rows);
    scope_.items().merge(ranking, rows, limits.count);
  }
  return ranking;
}

}  // namespace quadrat
