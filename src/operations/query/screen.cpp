#include "operations/query/screen.h"

#include <algorithm>
#include <map>

namespace quadrat {

std::vector<Candidate> Screen::fill(std::span<const Candidate> ranking, bool is_complete) const {
  const auto k = static_cast<std::size_t>(query_.k);
  std::vector<Candidate> hits;
  std::vector<Candidate> crowded_out;
  std::map<catalog::FileId, std::vector<Candidate>> hits_by_file;
  std::size_t crowding_hits = 0;

  const auto offer = [&](const Candidate& candidate) {
    auto& same_file = hits_by_file[items_.index().row(candidate.row).file];
    if (query_.per_file && std::ssize(same_file) >= *query_.per_file) return;
    if (const auto hit = folding_.as_hit(candidate, same_file)) {
      same_file.push_back(*hit);
      hits.push_back(*hit);
    }
  };
  for (const Candidate& candidate : ranking) {
    if (hits.size() == k) break;
    if (crowding_.contains(candidate.row) && ++crowding_hits > k / 5) {
      crowded_out.push_back(candidate);
    } else {
      offer(candidate);
    }
  }
  if (!is_complete || hits.size() == k) return hits;

  for (const Candidate& candidate : crowded_out) {
    if (hits.size() < k) offer(candidate);
  }
  std::ranges::sort(hits, [&](const auto& a, const auto& b) { return items_.ranks_before(a, b); });
  return hits;
}

}  // namespace quadrat
