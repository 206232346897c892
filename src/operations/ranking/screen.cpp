#include "operations/ranking/screen.h"

#include <map>
#include <set>

namespace quadrat {
namespace {

constexpr int kTilesAround = 2;

// They resemble the examples because they are the same ground.
std::set<RowId> tiles_around(std::span<const Example> examples, Items& items) {
  const RowFormat& format = items.index().format;
  if (format.level() != Level::tiles) return {};
  std::set<RowId> rows;
  for (const Example& example : examples) {
    if (example.relevance < 0) continue;
    const auto around = items.rows_at(example.address, kTilesAround * format.settings().tile_size);
    rows.insert(around.begin(), around.end());
  }
  return rows;
}

}  // namespace

std::vector<Candidate> fill_screen(std::span<const Candidate> shortlist, bool is_complete,
                                   const Ranking& ranking, const Query& query) {
  Items& items = ranking.scope().items();
  const std::set<RowId> crowding = tiles_around(query.examples, items);
  const auto k = static_cast<std::size_t>(query.k);
  std::vector<Candidate> hits;
  std::vector<Candidate> crowded_out;
  std::map<catalog::FileId, std::vector<Candidate>> hits_by_file;
  std::size_t crowding_hits = 0;

  const auto offer = [&](const Candidate& candidate) {
    auto& same_file = hits_by_file[items.index().row(candidate.row).file];
    if (query.per_file && std::ssize(same_file) >= *query.per_file) return;
    if (const auto hit = ranking.fold(candidate, same_file)) {
      same_file.push_back(*hit);
      hits.push_back(*hit);
    }
  };
  for (const Candidate& candidate : shortlist) {
    if (hits.size() == k) break;
    if (crowding.contains(candidate.row) && ++crowding_hits > k / 5) {
      crowded_out.push_back(candidate);
    } else {
      offer(candidate);
    }
  }
  if (!is_complete || hits.size() == k) return hits;

  for (const Candidate& candidate : crowded_out) {
    if (hits.size() < k) offer(candidate);
  }
  items.sort(hits);
  return hits;
}

}  // namespace quadrat
