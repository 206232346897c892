#include "operations/ranking/scorers.h"

#include <algorithm>
#include <numeric>

#include "operations/ranking/analyses.h"

namespace quadrat {
namespace {

using Shortlist = std::span<Candidate>;

struct Spread {
  double mean = 0;
  double deviation = 0;
};

Spread spread_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

// Predictions from fewer analyses are on a scale of their own. So such rows keep the places that
// they have among the complete ones, and the predictions only say which of them takes which.
void keep_places(std::vector<Candidate*> partial, std::span<Candidate* const> complete) {
  std::vector<double> distances;
  std::vector<double> losses;
  for (const Candidate* candidate : complete) {
    distances.push_back(candidate->dist2);
    losses.push_back(-*candidate->score);
  }
  const feedback::RankMap loss_at(std::move(distances), std::move(losses));
  std::vector<double> places;
  std::ranges::transform(partial, std::back_inserter(places), &Candidate::dist2);
  std::ranges::stable_sort(partial, std::greater(), &Candidate::score);
  for (std::size_t i = 0; i < partial.size(); ++i) partial[i]->score = -loss_at(places[i]);
}

void predict(const std::map<ExtractorSet, Relevance>& predictions, Shortlist list,
             const RowDistance& distance) {
  const Scope& scope = distance.scope();
  std::vector<Candidate*> complete;
  std::map<ExtractorSet, std::vector<Candidate*>> partial;
  const SearchIndex& index = scope.items().index();
  std::vector<float> buffer(index.format.dim());
  for (Candidate& candidate : list) {
    const ExtractorSet analyses = scope.analyses_of(candidate.row);
    const Relevance& relevance = predictions.at(analyses);
    candidate.score =
        relevance ? relevance(index.read_vector(candidate.row, buffer)) : -candidate.dist2;
    (scope.is_complete(candidate.row) ? complete : partial[analyses]).push_back(&candidate);
  }
  if (complete.empty()) return;
  for (auto& [analyses, rows] : partial) keep_places(std::move(rows), complete);
}

void add_similarity(const std::vector<float>& direction, double say, Shortlist list,
                    const RowDistance& distance) {
  std::vector<double> scores;
  std::vector<double> similarities;
  for (const Candidate& candidate : list) {
    const auto vector = distance.scope().items().index().vector(candidate.row);
    scores.push_back(candidate.score.value());
    similarities.push_back(
        std::inner_product(direction.begin(), direction.end(), vector.begin(), 0.0));
  }
  const Spread similar = spread_of(similarities);
  if (similar.deviation == 0) return;
  // Measured in their deviations over the list, the two need no scale that depends on the model.
  const double gain = say * spread_of(scores).deviation / similar.deviation;
  for (std::size_t i = 0; i < list.size(); ++i) {
    list[i].score = scores[i] + gain * (similarities[i] - similar.mean);
  }
}

void subtract_labels(double gain, Shortlist list, const RowDistance& distance) {
  for (Candidate& candidate : list) *candidate.score -= gain * distance.of_labels(candidate.row);
}

void invert_distance(Shortlist list, const RowDistance&) {
  for (Candidate& candidate : list) candidate.score = 1 - std::sqrt(candidate.dist2);
}

void avoid(const Unliked& unliked, Shortlist list, const RowDistance& distance) {
  const SearchIndex& index = distance.scope().items().index();
  ExtractorSet shared = unliked.analyses;
  for (const Candidate& candidate : list) shared &= ~missing_from(index, candidate.row);
  const auto metric = knn::Metric::diagonal(only(shared, unliked.weights, index.format));

  std::vector<double> apart;
  std::vector<float> buffer(index.format.dim());
  for (const Candidate& candidate : list) {
    apart.push_back(
        metric.squared_distance(unliked.vector, index.read_vector(candidate.row, buffer)));
  }
  const double usual = spread_of(apart).mean;
  for (std::size_t i = 0; i < list.size() && usual > 0; ++i) {
    *list[i].score -= unliked.cost / std::pow(1 + 2 * apart[i] / usual, 2);
  }
}

}  // namespace

Scorer by_relevance(std::map<ExtractorSet, Relevance> predictions, std::size_t depth) {
  return {depth, std::bind_front(predict, std::move(predictions))};
}

Scorer by_direction(std::vector<float> direction, double say) {
  return {0, std::bind_front(add_similarity, std::move(direction), say)};
}

Scorer by_wrong_labels(double gain) { return {0, std::bind_front(subtract_labels, gain)}; }

Scorer by_closeness() { return {0, invert_distance}; }

Scorer by_avoiding(Unliked unliked) {
  constexpr std::size_t kDepth = 500;
  return {kDepth, std::bind_front(avoid, std::move(unliked))};
}

}  // namespace quadrat
