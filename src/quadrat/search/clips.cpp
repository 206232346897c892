#include "quadrat/search/clips.h"

#include <algorithm>
#include <map>

#include "quadrat/search/nearest.h"

namespace quadrat {
namespace {

// Two squared distances within this ratio match about equally well.
constexpr double kAlike = 2;
constexpr std::size_t kMostClipFrames = 24;

using Points = std::vector<std::span<const float>>;

Points evenly_spaced(std::span<const float> rows, std::size_t dim) {
  const std::size_t count = rows.size() / dim;
  const std::size_t taken = std::min(count, kMostClipFrames);
  Points points;
  for (std::size_t i = 0; i < taken; ++i) {
    points.push_back(
        rows.subspan(i * (count - 1) / std::max<std::size_t>(taken - 1, 1) * dim, dim));
  }
  return points;
}

// The file must have a selected row.
Candidate match_file(const SearchIndex& index, const Selection& selection, const FileRows& file,
                     const Points& points, const knn::Metric& metric) {
  std::vector<Candidate> matches;
  for (const auto point : points) {
    Candidate best{.dist2 = std::numeric_limits<double>::infinity()};
    for (std::uint32_t i = 0; i < file.size(); ++i) {
      if (!selection.allows(file[i])) continue;
      const double dist2 = metric.squared_distance(point, index.vector(file[i]));
      if (dist2 < best.dist2) best = {file[i], dist2};
    }
    matches.push_back(best);
  }

  Candidate whole{std::ranges::min(matches, {}, &Candidate::dist2).row};
  for (const Candidate& match : matches) whole.dist2 += match.dist2 / matches.size();
  int first = index.row(whole.row).frame;
  int last = first;
  for (const Candidate& match : matches) {
    if (match.dist2 > kAlike * whole.dist2) continue;
    first = std::min(first, index.row(match.row).frame);
    last = std::max(last, index.row(match.row).frame);
  }
  whole.first_and_last_frame = {first, last};
  return whole;
}

}  // namespace

// Fagin's threshold algorithm: a file that is among the n nearest of no key frame is at least as
// far as the mean of their n-th distances.
std::vector<Candidate> search_by_clip(Items& items, const Selection& selection,
                                      std::span<const float> clip, const knn::Metric& metric,
                                      const Query& query, Pass& pass, const Monitor& monitor) {
  const SearchIndex& index = items.index();
  const Points points = evenly_spaced(clip, index.layout.dim());
  const auto k = static_cast<std::size_t>(query.k);
  std::map<catalog::FileId, Candidate> matches;
  for (std::size_t depth = 2 * k;; depth *= 4) {
    double unseen_dist2 = 0;
    bool seen_all = false;
    for (const auto point : points) {
      const auto nearest = NearestSearch{items, selection, point, metric, monitor}.run(depth, pass);
      for (const Candidate& near : nearest) {
        const catalog::FileId file = index.row(near.row).file;
        if (matches.contains(file)) continue;
        matches[file] = match_file(index, selection, *index.rows_of(file), points, metric);
      }
      seen_all = nearest.size() < depth;
      if (seen_all) break;
      unseen_dist2 += nearest.back().dist2 / points.size();
    }

    std::vector<Candidate> ranking;
    ranking.reserve(matches.size());
    for (const auto& [file, match] : matches) ranking.push_back(match);
    std::ranges::sort(ranking,
                      [&](const auto& a, const auto& b) { return items.ranks_before(a, b); });
    if (seen_all || (ranking.size() >= k && ranking[k - 1].dist2 < unseen_dist2)) {
      ranking.resize(std::min(ranking.size(), k));
      return ranking;
    }
  }
}

}  // namespace quadrat
