#include "operations/ranking/neighbourhood.h"

#include <algorithm>
#include <cmath>

#include "methods/reranking/blend.h"
#include "methods/reranking/diffusion.h"
#include "records/model.h"

namespace quadrat {
namespace {

// Being fixed, it keeps the first hits the same however many are asked for.
constexpr std::size_t kDepth = 300;

// Among fewer, every row is a neighbour of every other.
constexpr std::size_t kFewest = 32;

// A row that is this much nearer than the middle of the list is taken for a copy.
constexpr double kCopyRatio = 0.5;

reranking::Feature::Kind kind_of(std::string_view block) {
  using enum reranking::Feature::Kind;
  if (block == kModelBlock) return model;
  return block == "colour" ? colour : look;
}

std::vector<reranking::Feature> features_of(const RowFormat& format,
                                            std::span<const double> weights) {
  std::vector<reranking::Feature> features;
  for (const auto& [name, size, usual] : format.blocks()) {
    features.push_back({kind_of(name), size, weights.front() / usual});
    weights = weights.subspan(size);
  }
  return features;
}

// Of the example, and then of each row.
std::vector<float> vectors_of(const Probe& example, std::span<Candidate* const> rows,
                              const SearchIndex& index) {
  const std::size_t dim = example.point.size();
  std::vector<float> vectors = example.point;
  vectors.resize((1 + rows.size()) * dim);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    index.read_vector(rows[i]->row, std::span(vectors).subspan((1 + i) * dim, dim));
  }
  return vectors;
}

// Positions in `rows`. The nearest row and copies keep their places. So do the key frames of a
// video that has several here: the nearest must come first, to be the moment that a hit shows.
std::vector<std::size_t> free_to_move(std::span<Candidate* const> rows, const SearchIndex& index) {
  std::map<catalog::FileId, int> rows_of_file;
  for (const Candidate* each : rows) ++rows_of_file[index.row(each->row).file];
  const double copy_dist2 = kCopyRatio * kCopyRatio * rows[rows.size() / 2]->dist2;
  std::vector<std::size_t> free;
  for (std::size_t i = 1; i < rows.size(); ++i) {
    if (rows[i]->dist2 > copy_dist2 && rows_of_file[index.row(rows[i]->row).file] == 1) {
      free.push_back(i);
    }
  }
  return free;
}

void trade_places(std::span<Candidate> list, const RowDistance& distance) {
  std::vector<Candidate*> rows;
  for (Candidate& candidate : list.first(std::min(list.size(), kDepth))) {
    if (distance.scope().is_complete(candidate.row)) rows.push_back(&candidate);
  }
  if (rows.size() < kFewest) return;
  for (Candidate& candidate : list) candidate.score = 1 / (1 + std::sqrt(candidate.dist2));
  const SearchIndex& index = distance.scope().items().index();
  std::vector<std::size_t> free = free_to_move(rows, index);
  if (free.empty()) return;

  const Probe& example = distance.probe_for(rows.front()->row);
  const std::vector<float> vectors = vectors_of(example, rows, index);
  const auto weights =
      reranking::blend(vectors, features_of(index.format, example.metric.weights()));
  const std::vector<float> closeness = reranking::closeness_to_first(vectors, weights);

  std::vector<double> places(free.size());
  std::ranges::transform(free, places.begin(), [&](std::size_t i) { return *rows[i]->score; });
  std::ranges::stable_sort(free, std::greater(), [&](std::size_t i) { return closeness[1 + i]; });
  for (std::size_t i = 0; i < free.size(); ++i) rows[free[i]]->score = places[i];
}

}  // namespace

Scorer by_neighbourhood() { return {kDepth, trade_places}; }

}  // namespace quadrat
