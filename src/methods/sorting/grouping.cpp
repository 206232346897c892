#include "methods/sorting/grouping.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/monitored_for.h"

namespace quadrat::sorting {
namespace {

using labelling::spread;

constexpr std::size_t kSample = 4000;  // pictures that decide how many groups there are, and where
constexpr std::size_t kMostAxes = 48;
constexpr std::size_t kLeastSeeds = 160;
constexpr std::size_t kMostByDefault = 40;  // about what one screen shows
constexpr std::size_t kBatch = 1024;
constexpr int kMostRounds = 10;
constexpr double kTie = 0.02;  // of silhouettes this close to the best, the fewest groups win
constexpr float kFar = std::numeric_limits<float>::max();

// Each picture as a direction in few dimensions.
Matrix directions_of(std::size_t count, const ReadVectors& read, int threads,
                     const Monitor& monitor) {
  const std::size_t wanted_axes = std::clamp<std::size_t>(count / 5, 4, kMostAxes);
  Spread whole = Spread::of(read(spread(count, kSample)), wanted_axes);
  for (std::size_t k = 0; k < whole.axes.rows; ++k) scale(whole.axes[k], whole.damping[k]);
  Matrix directions(count, whole.axes.rows);
  run_steps("Grouping", (count + kBatch - 1) / kBatch, threads, monitor, [&](std::size_t batch) {
    Rows rows(std::min(kBatch, count - batch * kBatch));
    std::iota(rows.begin(), rows.end(), batch * kBatch);
    directions.paste(normalised(dot_products(centred(read(rows), whole.centre), whole.axes)),
                     rows.front());
  });
  return directions;
}

float squared_distance(std::span<const float> a, std::span<const float> b) {
  return std::max(dot(a, a) - 2 * dot(a, b) + dot(b, b), 0.0F);
}

// None is empty.
struct Clusters {
  Matrix means;
  std::vector<Rows> members;
};

// Gives each point to the nearest centre.
Clusters gather(const Matrix& points, const Matrix& centres) {
  std::vector<float> halves(centres.rows);
  for (std::size_t c = 0; c < centres.rows; ++c) halves[c] = dot(centres[c], centres[c]) / 2;
  std::vector<Rows> members(centres.rows);
  for (std::size_t first = 0; first < points.rows; first += kBatch) {
    Matrix nearness = dot_products(points.slice(first, kBatch), centres);
    for (std::size_t i = 0; i < nearness.rows; ++i) {
      add(halves, -1, nearness[i]);
      members[greatest(nearness[i])].push_back(first + i);
    }
  }
  std::erase(members, Rows());
  Matrix means(members.size(), points.columns);
  for (std::size_t c = 0; c < members.size(); ++c) {
    for (const std::size_t i : members[c]) add(points[i], 1.0F / members[c].size(), means[c]);
  }
  return {std::move(means), std::move(members)};
}

Clusters k_means(const Matrix& points, const Matrix& centres, const Monitor& monitor) {
  Clusters clusters = gather(points, centres);
  for (int round = 1; round < kMostRounds; ++round) {
    monitor.check();
    const Matrix before = clusters.means;
    clusters = gather(points, before);
    if (clusters.means == before) break;
  }
  return clusters;
}

// Joins, again and again, the two clusters whose union adds least to the squared distances. Element
// k of the result holds the means when k are left.
std::vector<Matrix> ward_hierarchy(const Clusters& start) {
  Matrix means = start.means;
  std::vector<float> sizes(means.rows);
  std::ranges::transform(start.members, sizes.begin(), &Rows::size);
  Rows left = spread(means.rows, means.rows);
  Matrix costs(means.rows, means.rows, kFar);
  const auto price = [&](std::size_t a) {
    for (const std::size_t b : left) {
      if (a == b) continue;
      costs[a][b] = costs[b][a] =
          squared_distance(means[a], means[b]) * sizes[a] * sizes[b] / (sizes[a] + sizes[b]);
    }
  };
  std::ranges::for_each(left, price);

  std::vector<Matrix> levels(means.rows + 1);
  while (left.size() > 1) {
    levels[left.size()] = means.select(left);
    std::pair cheapest(left[0], left[1]);
    for (const std::size_t a : left) {
      for (const std::size_t b : left) {
        if (costs[a][b] < costs[cheapest.first][cheapest.second]) cheapest = {a, b};
      }
    }
    const auto [kept, joined] = cheapest;
    sizes[kept] += sizes[joined];
    add(means[kept], -1, means[joined]);
    add(means[joined], sizes[joined] / sizes[kept], means[kept]);
    std::erase(left, joined);
    price(kept);
  }
  levels[1] = means.select(left);
  return levels;
}

// With cosine distances, whose mean over a cluster of directions needs only the cluster's mean.
double silhouette(const Matrix& directions, const Clusters& clusters) {
  if (clusters.members.size() < 2) return 0;
  Matrix cosines = dot_products(directions, clusters.means);
  double sum = 0;
  for (std::size_t c = 0; c < clusters.members.size(); ++c) {
    const auto size = static_cast<float>(clusters.members[c].size());
    if (size == 1) continue;
    for (const std::size_t i : clusters.members[c]) {
      const float own = (1 - std::exchange(cosines[i][c], -1)) * size / (size - 1);
      const float next = 1 - std::ranges::max(cosines[i]);
      sum += (next - own) / std::max({next, own, 1e-6F});
    }
  }
  return sum / static_cast<double>(directions.rows);
}

// Two groups say little of a large collection, however well they are set apart, and so do many of a
// small one.
std::size_t best_level(const Matrix& sample, const std::vector<Matrix>& levels, std::size_t count) {
  const std::size_t affordable = std::max(count / 10, std::min<std::size_t>((count + 1) / 2, 8));
  const std::size_t most = std::min({levels.size() - 1, kMostByDefault, affordable});
  const auto telling = static_cast<std::size_t>(std::sqrt(count) / 5);
  const std::size_t least = std::min(std::clamp<std::size_t>(telling, 2, kMostByDefault / 2), most);
  std::vector<double> scores;
  for (std::size_t k = least; k <= most; ++k) {
    scores.push_back(silhouette(sample, gather(sample, levels[k])));
  }
  const double best = std::ranges::max(scores);
  const auto is_as_good = [&](double score) { return score >= best - kTie * std::abs(best); };
  return least + (std::ranges::find_if(scores, is_as_good) - scores.begin());
}

}  // namespace

std::vector<Rows> group(std::size_t count, const ReadVectors& read,
                        std::optional<std::size_t> wanted, int threads, const Monitor& monitor) {
  if (count == 0) return {};
  const Matrix directions = directions_of(count, read, threads, monitor);
  if (directions.columns == 0) return {spread(count, count)};  // all are the same

  const Matrix sample = directions.select(spread(count, kSample));
  const Rows seeds = spread(sample.rows, std::max(kLeastSeeds, 2 * wanted.value_or(0)));
  const std::vector<Matrix> levels = ward_hierarchy(k_means(sample, sample.select(seeds), monitor));
  const std::size_t level =
      wanted ? std::min(*wanted, levels.size() - 1) : best_level(sample, levels, count);
  auto [means, groups] = k_means(directions, levels[level], monitor);

  std::vector<float> typicality(count);
  for (std::size_t c = 0; c < groups.size(); ++c) {
    for (const std::size_t i : groups[c]) typicality[i] = dot(directions[i], means[c]);
    std::ranges::stable_sort(groups[c], std::greater(), [&](auto i) { return typicality[i]; });
  }
  std::ranges::stable_sort(groups, std::greater(), &Rows::size);
  return groups;
}

}  // namespace quadrat::sorting
