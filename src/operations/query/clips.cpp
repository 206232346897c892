#include "operations/query/clips.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>

#include "operations/query/moments.h"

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

// The search for one key frame of the clip.
struct Part {
  explicit Part(const NearestSearch& search) : nearest(search) {}
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;

  // The file must have a selected row.
  Candidate best_in(const FileRows& file) const {
    Candidate best{.dist2 = std::numeric_limits<double>::infinity()};
    for (std::uint32_t i = 0; i < file.size(); ++i) {
      if (!nearest.selection.allows(file[i])) continue;
      const Candidate* moment = moments.best_of(file[i]);
      const auto vector = nearest.items.index().vector(file[i]);
      const Candidate own =
          moment != nullptr
              ? *moment
              : Candidate{file[i], nearest.metric.squared_distance(nearest.point, vector)};
      if (own.dist2 < best.dist2) best = own;
    }
    return best;
  }

  NearestSearch nearest;
  MomentSearch moments{nearest, true};
};

Candidate match_file(const SearchIndex& index, const FileRows& file,
                     const std::deque<Part>& parts) {
  std::vector<Candidate> matches;
  matches.reserve(parts.size());
  for (const Part& part : parts) matches.push_back(part.best_in(file));

  Candidate whole = std::ranges::min(matches, {}, &Candidate::dist2);
  whole.dist2 = 0;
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
  std::deque<Part> parts;
  for (const auto point : evenly_spaced(clip, index.format.dim())) {
    parts.emplace_back(NearestSearch{items, selection, point, metric, monitor});
  }
  const auto k = static_cast<std::size_t>(query.k);
  std::map<catalog::FileId, Candidate> matches;
  for (std::size_t depth = 2 * k;; depth *= 4) {
    double unseen_dist2 = 0;
    bool seen_all = false;
    std::set<catalog::FileId> seen;
    for (Part& part : parts) {
      const auto nearest = part.moments.run(depth, pass);
      for (const Candidate& near : nearest) seen.insert(index.row(near.row).file);
      seen_all = nearest.size() < depth;
      if (!seen_all) unseen_dist2 += nearest.back().dist2 / parts.size();
    }
    for (const catalog::FileId file : seen) {
      if (!matches.contains(file)) matches[file] = match_file(index, *index.rows_of(file), parts);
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
