#include "methods/labelling/classifier.h"

#include <algorithm>
#include <cmath>

#include "base/monitored_for.h"

namespace quadrat::labelling {
namespace {

constexpr std::size_t kAxes = 6;
constexpr std::size_t kClusterSize = 2500;    // labelled points, on average
constexpr std::size_t kBorrowed = 1500;       // from beyond a cluster's border
constexpr std::size_t kMostInCluster = 5000;  // whose kernel matrix takes 100 MB
constexpr std::size_t kMostForMixture = 4096;

void scatter(const Matrix& from, const Rows& rows, Matrix& to) {
  for (std::size_t i = 0; i < rows.size(); ++i) std::ranges::copy(from[i], to[rows[i]].begin());
}

// Machines for some rows of the samples, with or without one fold.
class FoldTrainer {
 public:
  FoldTrainer(const Samples& samples, Rows rows, float gamma)
      : samples_(samples), rows_(std::move(rows)), trainer_(samples.points.select(rows_), gamma) {}

  Machines train(float cost) const {
    return trainer_.train(select(samples_.labels, rows_), samples_.classes, cost);
  }

  // Writes the held-out decisions for `wanted`, which ascend, into those rows of `decisions`.
  void cross_validate(float cost, const Rows& wanted, Matrix& decisions) const {
    for (std::size_t fold = 0; fold < kFolds; ++fold) {
      Rows held = wanted;
      std::erase_if(held, [&](std::size_t row) { return samples_.folds[row] != fold; });
      if (held.empty()) continue;
      std::vector<Label> labels = select(samples_.labels, rows_);
      Rows own;  // positions in rows_
      for (std::size_t i = 0; i < rows_.size(); ++i) {
        if (samples_.folds[rows_[i]] == fold) labels[i] = kNoLabel;
        if (std::ranges::binary_search(held, rows_[i])) own.push_back(i);
      }
      const auto [machines, decided] =
          trainer_.train_and_decide(labels, samples_.classes, cost, own);
      Rows done = select(rows_, own);
      scatter(decided, done, decisions);
      std::ranges::sort(done);
      std::erase_if(held, [&](std::size_t row) { return std::ranges::binary_search(done, row); });
      scatter(machines.decide(samples_.points.select(held)), held, decisions);
    }
  }

 private:
  const Samples& samples_;
  Rows rows_;
  SvmTrainer trainer_;
};

// Picked examples are clear cases, and a few of them vary much between folds. Sigmoids fitted to
// them do worse on whole pictures than this one.
constexpr Sigmoid kForExamples{3, -1};

// Fits Platt's sigmoids to held-out decisions.
class Calibrator {
 public:
  Calibrator(const Samples& samples, const Matrix& decisions)
      : samples_(samples), decisions_(decisions), folds_of_class_(samples.classes) {
    for (const std::size_t row : samples.labelled()) {
      folds_of_class_[samples.labels[row]] |= 1U << samples.folds[row];
    }
  }

  // One sigmoid for all classes is the prior of each one's own.
  std::vector<Sigmoid> fit(const Rows& rows) const {
    if (samples_.are_picked) return std::vector<Sigmoid>(samples_.classes, kForExamples);
    std::vector<Outcome> all;
    for (std::size_t c = 0; c < samples_.classes; ++c) add_outcomes(rows, c, all);
    return refit(rows, std::vector(samples_.classes, fit_sigmoid(all)));
  }

  std::vector<Sigmoid> refit(const Rows& rows, std::vector<Sigmoid> sigmoids) const {
    for (std::size_t c = 0; c < samples_.classes && !samples_.are_picked; ++c) {
      std::vector<Outcome> outcomes;
      add_outcomes(rows, c, outcomes);
      sigmoids[c] = fit_sigmoid(outcomes, sigmoids[c]);
    }
    return sigmoids;
  }

 private:
  void add_outcomes(const Rows& rows, std::size_t label, std::vector<Outcome>& outcomes) const {
    for (const std::size_t row : rows) {
      // A machine that has seen nothing of its class tells nothing of one that has.
      const bool taught = (folds_of_class_[label] & ~(1U << samples_.folds[row])) != 0;
      if (samples_.labels[row] == kNoLabel || !taught) continue;
      outcomes.push_back({decisions_[row][label], samples_.labels[row] == label});
    }
  }

  const Samples& samples_;
  const Matrix& decisions_;
  std::vector<unsigned> folds_of_class_;
};

void to_probabilities(std::span<float> decisions, const std::vector<Sigmoid>& sigmoids) {
  constexpr float kFloor = 1e-4F;  // no class is ruled out, so logarithms stay finite
  float sum = 0;
  for (std::size_t c = 0; c < decisions.size(); ++c) {
    sum += decisions[c] = sigmoids[c](decisions[c]) + kFloor;
  }
  for (float& value : decisions) value /= sum;
}

// A cluster learns from its own points and from those nearest its border, so that the border cuts
// no class off from its examples.
Rows teachers_of(std::size_t term, const Samples& samples, const Rows& labelled,
                 const Matrix& densities) {
  std::vector<std::pair<float, std::size_t>> by_distance;
  std::size_t members = 0;
  for (const std::size_t row : labelled) {
    by_distance.emplace_back(std::ranges::max(densities[row]) - densities[row][term], row);
    members += by_distance.back().first == 0;
  }
  const std::size_t count = std::min(labelled.size(), members + kBorrowed);
  std::ranges::partial_sort(by_distance, by_distance.begin() + count);
  Rows rows;
  for (const auto& [distance, row] : std::span(by_distance).first(count)) rows.push_back(row);
  return samples.thin(rows, kMostInCluster);
}

}  // namespace

Rows Samples::labelled() const {
  Rows rows = spread(labels.size(), labels.size());
  std::erase_if(rows, [&](std::size_t row) { return labels[row] == kNoLabel; });
  return rows;
}

Rows Samples::thin(const Rows& rows, std::size_t limit) const {
  std::vector<Rows> by_class(classes);
  for (const std::size_t row : rows) by_class[labels[row]].push_back(row);
  std::ranges::stable_sort(by_class, {}, [](const Rows& members) { return members.size(); });
  Rows kept;
  for (std::size_t c = 0; c < classes; ++c) {
    const std::size_t quota = (limit - kept.size()) / (classes - c);
    for (const std::size_t i : spread(by_class[c].size(), quota)) kept.push_back(by_class[c][i]);
  }
  return kept;
}

Samples Samples::thinned(std::size_t limit) const {
  const Rows rows = thin(labelled(), limit);
  return {points.select(rows), select(labels, rows), select(folds, rows), classes, are_picked};
}

Matrix Classifier::probabilities(const Matrix& points) const {
  Matrix result(points.rows, clusters.front().sigmoids.size());
  const std::vector<Rows> members = assign(log_densities(mixture, project(points, axes)));
  for (std::size_t k = 0; k < clusters.size(); ++k) {
    if (members[k].empty()) continue;
    scatter(clusters[k].machines.decide(points.select(members[k])), members[k], result);
    for (const std::size_t row : members[k]) to_probabilities(result[row], clusters[k].sigmoids);
  }
  return result;
}

std::vector<double> held_out_losses(const Samples& samples, float gamma,
                                    std::span<const float> costs, int threads) {
  const Rows rows = samples.labelled();
  const FoldTrainer trainer(samples, rows, gamma);
  std::vector<double> losses(costs.size());
  parallel_for(costs.size(), threads, [&](std::size_t i) {
    Matrix decisions(samples.points.rows, samples.classes);
    trainer.cross_validate(costs[i], rows, decisions);
    const std::vector<Sigmoid> sigmoids = Calibrator(samples, decisions).fit(rows);
    for (const std::size_t row : rows) {
      to_probabilities(decisions[row], sigmoids);
      losses[i] -= std::log(decisions[row][samples.labels[row]]);
    }
  });
  return losses;
}

TrainedClassifier train_classifier(const Samples& samples, SvmSettings settings, int threads,
                                   const Monitor& monitor) {
  const Rows labelled = samples.labelled();
  const Matrix sample =
      samples.points.select(select(labelled, spread(labelled.size(), kMostForMixture)));
  Classifier classifier{.axes = principal_axes(sample, kAxes)};
  const std::size_t terms = std::max<std::size_t>(labelled.size() / kClusterSize, 1);
  classifier.mixture = fit_mixture(project(sample, classifier.axes), terms);
  const Matrix densities =
      log_densities(classifier.mixture, project(samples.points, classifier.axes));
  const std::vector<Rows> members = assign(densities);

  Matrix held_out(samples.points.rows, samples.classes);
  classifier.clusters.resize(members.size());
  run_steps("Training", members.size(), threads, monitor, [&](std::size_t k) {
    const FoldTrainer trainer(samples, teachers_of(k, samples, labelled, densities),
                              settings.gamma);
    trainer.cross_validate(settings.cost, members[k], held_out);
    classifier.clusters[k].machines = trainer.train(settings.cost);
  });

  // The sigmoids of all clusters together are the prior of each one's own.
  const Calibrator calibrator(samples, held_out);
  const std::vector<Sigmoid> common = calibrator.fit(labelled);
  for (std::size_t k = 0; k < members.size(); ++k) {
    const auto& sigmoids = classifier.clusters[k].sigmoids = calibrator.refit(members[k], common);
    for (const std::size_t row : members[k]) to_probabilities(held_out[row], sigmoids);
  }
  return {std::move(classifier), std::move(held_out)};
}

}  // namespace quadrat::labelling
