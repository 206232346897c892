#include "methods/sorting/learning.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>

#include "base/monitored_for.h"
#include "methods/sorting/discriminant.h"

namespace quadrat::sorting {
namespace {

constexpr std::size_t kFolds = 5;
constexpr std::size_t kDampedAxes = 32;
constexpr float kLikenessStep = 0.02F;

// For when no example can be held out.
constexpr float kUsualSharpness = 2;
constexpr Moments kUsualLikeness{0.25F, 0.1F};

// The fold in which each example is held out. All classes lose one together, since a class with
// fewer examples than its rivals is at a disadvantage. The only source of a class is in no fold.
std::vector<std::size_t> folds_of(const Examples& examples, std::size_t classes) {
  std::vector<std::map<std::size_t, std::size_t>> by_source(classes);
  for (std::size_t i = 0; i < examples.labels.size(); ++i) {
    by_source[examples.labels[i]][examples.sources[i]] = kFolds;
  }
  for (auto& sources : by_source) {
    if (sources.size() == 1) continue;
    for (std::size_t turn = 0; auto& [source, fold] : sources) fold = turn++ % kFolds;
  }
  std::vector<std::size_t> folds(examples.labels.size());
  for (std::size_t i = 0; i < folds.size(); ++i) {
    folds[i] = by_source[examples.labels[i]][examples.sources[i]];
  }
  return folds;
}

// What became of the examples, each under a discriminant that did not know its class.
struct HeldOut {
  Rows rows;
  std::vector<Label> labels;
  Matrix scores;
  std::vector<float> likenesses;  // to the nearest prototype
};

std::vector<float> likenesses_of(const Matrix& directions, const Matrix& prototypes) {
  const Matrix each = dot_products(directions, prototypes);
  std::vector<float> nearest(each.rows);
  for (std::size_t i = 0; i < each.rows; ++i) nearest[i] = std::ranges::max(each[i]);
  return nearest;
}

HeldOut hold_out(const Matrix& directions, const std::vector<Label>& labels,
                 std::span<const std::size_t> folds, std::span<const Discriminant> by_fold) {
  HeldOut held{.scores = Matrix(0, by_fold.back().prototypes.rows)};
  for (std::size_t fold = 0; fold < kFolds; ++fold) {
    Rows rows;
    for (std::size_t i = 0; i < folds.size(); ++i) {
      if (folds[i] == fold) rows.push_back(i);
    }
    const Matrix own = directions.select(rows);
    const Matrix scores = by_fold[fold].scores.of(own);
    const std::vector<float> likenesses = likenesses_of(own, by_fold[fold].prototypes);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      held.rows.push_back(rows[i]);
      held.labels.push_back(labels[rows[i]]);
      held.scores.append(scores[i]);
      held.likenesses.push_back(likenesses[i]);
    }
  }
  return held;
}

// What to multiply scores by, so that their softmax best foretells the held-out classes (Guo et
// al., "On calibration of modern neural networks", ICML 2017). As in Platt's scaling, one more
// error is supposed than was seen, so that a few right answers do not make it certain.
float sharpness_for(const HeldOut& held) {
  const float doubt = 1.0F / (held.rows.size() + 2);
  const auto loss = [&](float sharpness) {
    double sum = 0;
    for (std::size_t i = 0; i < held.rows.size(); ++i) {
      std::vector<float> scores(held.scores[i].begin(), held.scores[i].end());
      scale(scores, sharpness);
      std::swap(scores[0], scores[held.labels[i]]);
      sum -= (1 - doubt) * scores[0] + doubt * std::ranges::max(std::span(scores).subspan(1));
      sum += labelling::softmax(scores);
    }
    return sum;
  };
  float sharpness = 0.01F;
  while (sharpness < 100 && loss(1.1F * sharpness) < loss(sharpness)) sharpness *= 1.1F;
  return sharpness;
}

// The likeness of the classes' own pictures is taken to be normal. Their share of the others then
// shows in how many of those pass its mean, and the limit is that which errs least on the others.
float least_likeness(Moments own, const std::vector<float>& of_others) {
  constexpr float kLeastDeviation = 0.1F;  // since examples are more alike than their classes
  constexpr double kBenefitOfDoubt = 1.3;
  const auto limit = [&](float deviations) {
    return own.mean - deviations * std::max(own.deviation, kLeastDeviation);
  };
  const auto passing = [&](float deviations) -> double {
    return std::ranges::count_if(of_others, [&](float each) { return each > limit(deviations); });
  };
  const double owned = std::min<double>(2 * kBenefitOfDoubt * passing(0), of_others.size());
  const auto right_less_wrong = [&](float deviations) {
    return owned * std::erfc(-deviations / std::numbers::sqrt2) - passing(deviations);
  };
  return limit(std::ranges::max({2.5F, 2.25F, 2.0F, 1.75F, 1.5F, 1.25F}, {}, right_less_wrong));
}

// A picture may lie in a class's direction, but far beyond anything that it has shown.
float reach_of(std::span<const float> distances, std::size_t points) {
  constexpr float kDeviations = 3.5F;
  constexpr float kLeastDeviation = 0.2F;
  std::vector<float> logarithms(distances.size());
  std::ranges::transform(distances, logarithms.begin(),
                         [](float distance) { return std::log(distance + 1e-6F); });
  const auto [mean, deviation] = Moments::of(logarithms);
  // The centre is nearer to the points that made it than to new ones.
  const float unseen = std::sqrt((points + 1.0F) / (points - 1.0F));
  return unseen * std::exp(mean + kDeviations * std::max(deviation, kLeastDeviation));
}

labelling::Confusion confusion_of(const Sorter& sorter, const HeldOut& held,
                                  std::span<const float> distances) {
  const std::size_t none = held.scores.columns;
  Matrix counts(none + 1, none + 1);
  std::vector<float> chances(none + 1);
  for (std::size_t i = 0; i < held.rows.size(); ++i) {
    sorter.weigh(held.scores[i], held.likenesses[i], distances[held.rows[i]], chances);
    const Label given = Verdict::of(chances).label;
    ++counts[held.labels[i]][given == kNoLabel ? none : given];
  }
  return {std::move(counts)};
}

}  // namespace

Sorter learn_from_examples(const Examples& examples, std::size_t classes, const Matrix& others,
                           int threads, const Monitor& monitor) {
  const std::size_t count = examples.labels.size();
  Matrix all = examples.vectors;
  for (std::size_t i = 0; i < others.rows; ++i) all.append(others[i]);
  std::vector<Label> labels = examples.labels;
  labels.resize(all.rows, kNoLabel);

  Sorter sorter{.spread = Spread::of(all, std::min(kDampedAxes, all.rows / 10))};
  const Sights sights(all, sorter.spread);
  const std::vector<std::size_t> folds = folds_of(examples, classes);
  std::vector<Discriminant> by_fold(kFolds + 1);  // the last has seen all
  run_steps("Training", by_fold.size(), threads, monitor, [&](std::size_t fold) {
    std::vector<Label> known = labels;
    for (std::size_t i = 0; i < count && fold < kFolds; ++i) {
      if (folds[i] == fold) known[i] = kNoLabel;
    }
    by_fold[fold] = Discriminant::fit(sights.directions, known, classes);
  });
  const HeldOut held = hold_out(sights.directions, labels, folds, by_fold);

  sorter.scores = by_fold.back().scores;
  const float sharpness = held.rows.empty() ? kUsualSharpness : sharpness_for(held);
  sorter.scores.sharpen(sharpness);
  sorter.prototypes = by_fold.back().prototypes;
  sorter.least_likeness =
      least_likeness(held.rows.empty() ? kUsualLikeness : Moments::of(held.likenesses),
                     likenesses_of(sights.directions.slice(count, others.rows), sorter.prototypes));
  sorter.likeness_step = kLikenessStep;
  sorter.reach = reach_of(std::span(sights.distances).first(count), all.rows);
  sorter.examples.resize(classes);
  for (const Label label : examples.labels) ++sorter.examples[label];
  sorter.held_out = confusion_of(sorter, held, sights.distances);
  return sorter;
}

Sorter learn_from_words(const Matrix& phrases, const Matrix& vague_phrases) {
  constexpr float kSharpness = 75;
  constexpr float kLeastLead = 0.02F;  // of a phrase's cosine over that of the vague ones
  constexpr float kLeadStep = 0.005F;
  Sorter sorter{.spread = {std::vector<float>(phrases.columns), Matrix(0, phrases.columns)},
                .scores = {phrases, std::vector<float>(phrases.rows)},
                .prototypes = centred(phrases, Spread::of(vague_phrases, 0).centre),
                .least_likeness = kLeastLead,
                .likeness_step = kLeadStep,
                .reach = std::numeric_limits<float>::max(),
                .examples = std::vector<std::uint64_t>(phrases.rows),
                .held_out = {Matrix(phrases.rows + 1, phrases.rows + 1)}};
  sorter.scores.sharpen(kSharpness);
  return sorter;
}

}  // namespace quadrat::sorting
