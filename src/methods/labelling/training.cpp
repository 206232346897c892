#include "methods/labelling/training.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/parallel.h"

namespace quadrat::labelling {
namespace {

constexpr std::size_t kMostForTuning = 2000;
constexpr std::size_t kMostForRelevance = 3000;
constexpr std::size_t kFewTiles = 400;  // with fewer, cross-validated accuracy is mostly noise
constexpr std::size_t kSummaryAxes = 32;

// Each value gets the same variance as the others of its extractor, and each extractor an equal
// part of a total of 1. Values that never vary, such as the colours of grey pictures, get none.
Inputs standardise(const Matrix& vectors, const std::vector<Extractor>& extractors) {
  Inputs inputs;
  for (const Extractor& extractor : extractors) {
    const std::size_t first = inputs.scale.size();
    std::size_t varying = 0;
    for (std::size_t k = first; k < first + extractor.dim(); ++k) {
      double sum = 0;
      double squares = 0;
      for (std::size_t i = 0; i < vectors.rows; ++i) {
        sum += vectors[i][k];
        squares += static_cast<double>(vectors[i][k]) * vectors[i][k];
      }
      const double mean = sum / vectors.rows;
      const double variance = squares / vectors.rows - mean * mean;
      inputs.centre.push_back(mean);
      inputs.scale.push_back(variance > 1e-8 ? 1 / std::sqrt(variance) : 0);
      varying += inputs.scale.back() > 0;
    }
    const float part = std::sqrt(std::max<float>(varying * extractors.size(), 1));
    for (float& scale : std::span(inputs.scale).subspan(first)) scale /= part;
  }
  return inputs;
}

// Stretches the values that the decisions depend on: the diagonal form of Radhakrishnan,
// Beaglehole, Pandit and Belkin's recursive feature machines. It fades out for few tiles, where it
// overfits.
void weigh_by_relevance(Inputs& inputs, const Samples& few, const Matrix& background) {
  const float trust =
      std::clamp((few.points.rows - static_cast<float>(kFewTiles)) / 1000, 0.F, 1.F);
  for (int round = 0; round < 2 && trust > 0; ++round) {
    const SvmTrainer trainer(inputs.own(few.points), 1);
    const std::vector<float> slopes = trainer.train(few.labels, few.classes, 2).sensitivities();
    for (std::size_t k = 0; k < slopes.size(); ++k) {
      inputs.scale[k] *= std::pow(slopes[k] + 1e-12F, trust / 2);
    }
    const std::vector<float> values = inputs.own(background).values;
    const float variance = dot(values, values) / background.rows;
    for (float& value : inputs.scale) value /= std::sqrt(variance + 1e-30F);
  }
}

// A step away from the default must earn its keep, so that a few marks do not choose by chance.
SvmSettings choose_settings(const Samples& few, int threads, const Monitor& monitor) {
  constexpr std::array kGammas = {0.25F, 0.5F, 1.0F, 2.0F};
  constexpr std::array kCosts = {1.0F, 4.0F, 16.0F};
  constexpr double kLossPerStep = 3;
  const SvmSettings usual;
  SvmSettings best;
  double least = std::numeric_limits<double>::infinity();
  for (std::size_t g = 0; g < kGammas.size(); ++g) {
    monitor.progress("Choosing settings", g, kGammas.size());
    const std::vector<double> losses = held_out_losses(few, kGammas[g], kCosts, threads);
    for (std::size_t c = 0; c < kCosts.size(); ++c) {
      const double steps = std::abs(std::log2(kGammas[g] / usual.gamma)) +
                           std::abs(std::log2(kCosts[c] / usual.cost)) / 2;
      if (const double loss = losses[c] + kLossPerStep * steps; loss < least) {
        least = loss;
        best = {kGammas[g], kCosts[c]};
      }
    }
  }
  return best;
}

// Land cover comes in large fields at one scale and in small plots at another. `few` holds each
// tile's own inputs, then from column `first` on its surroundings.
float choose_surroundings_weight(const Samples& few, std::size_t first, SvmSettings settings,
                                 int threads) {
  constexpr std::array kWeights = {0.4F, 0.8F, 1.2F};
  std::array<double, kWeights.size()> losses{};
  parallel_for(kWeights.size(), threads, [&](std::size_t i) {
    Samples weighted = few;
    weighted.points.scale_columns(first, kWeights[i]);
    losses[i] = held_out_losses(weighted, settings.gamma, {&settings.cost, 1}, 1).front();
  });
  return kWeights[std::ranges::min_element(losses) - losses.begin()];
}

// Puts each sample's surroundings beside its own inputs, and gives them their weight.
void add_surroundings(Inputs& inputs, TrainingSet::Folded& folded, SvmSettings settings,
                      const TrainingOptions& options) {
  constexpr float kUsualWeight = 0.7F;
  Samples& samples = folded.samples;
  const std::size_t first = samples.points.columns;
  samples.points = Inputs::side_by_side(
      samples.points, folded.lattice.surroundings(inputs.summary(samples.points)));
  const float weight = options.svm || samples.are_picked
                           ? kUsualWeight
                           : choose_surroundings_weight(samples.thinned(kMostForTuning), first,
                                                        settings, options.threads);
  samples.points.scale_columns(first, weight);
  inputs.summary_axes.scale_columns(0, weight);
}

// People mark classes about equally often, however common they are. Estimates the true frequencies
// from all tiles: Saerens, Latinne and Decaestecker, "Adjusting the outputs of a classifier to new
// a priori probabilities", 2002. It stops early and within limits, or rare classes would vanish.
void estimate_class_weights(Labeller& labeller, const Matrix& background,
                            const std::vector<float>& taught) {
  constexpr float kLimit = 3;
  const Matrix probabilities = labeller.alone.probabilities(background);
  for (int step = 0; step < 3; ++step) {
    const Matrix current = labeller.reweigh(probabilities);
    for (std::size_t c = 0; c < taught.size(); ++c) {
      if (taught[c] == 0) continue;
      float found = 0;
      for (std::size_t i = 0; i < current.rows; ++i) found += current[i][c] / current.rows;
      labeller.class_weights[c] = std::clamp(found / taught[c], 1 / kLimit, kLimit);
    }
  }
}

// Labels that cover most of their pictures tell the frequencies, though a sample of them may not.
void weigh_classes(Labeller& labeller, const TrainingSet& set, const Samples& samples,
                   const Matrix& background) {
  constexpr float kUntaught = 1e-6F;
  const std::vector<float> taught = shares_of(samples.labels, samples.classes);
  const auto given = static_cast<float>(labeller.report.tiles_given);
  for (std::size_t c = 0; c < taught.size(); ++c) {
    labeller.class_weights.push_back(taught[c] > 0 ? set.given()[c] / given / taught[c]
                                                   : kUntaught);
  }
  if (!set.is_sparse()) return;
  std::vector<float> assumed = taught;
  if (samples.are_picked) {
    const auto present = std::ssize(taught) - std::ranges::count(taught, 0);
    for (float& share : assumed) share = share > 0 ? 1.0F / present : 0;
  }
  estimate_class_weights(labeller, background, assumed);
}

// Tries the field's settings on held-out probabilities.
class FieldTuner {
 public:
  FieldTuner(const TrainingSet::Folded& folded, const Matrix& joint, int threads)
      : folded_(folded), joint_(joint), threads_(threads) {}

  Confusion score(const Matrix& probabilities) const {
    return Confusion::of(probabilities, folded_.samples.labels);
  }

  // The most accurate coupling, then as much help for rare classes as its gain pays for.
  std::pair<FieldSettings, Confusion> tune_mean_field(const Matrix& evidence) const {
    const auto run = [&](FieldSettings settings) {
      return score(mean_field(folded_.lattice, evidence, joint_, settings));
    };
    // Examples lie well inside their areas, where any smoothing helps, so they would ask too much.
    constexpr FieldSettings kUsual{0.1F, 0};
    const Samples& samples = folded_.samples;
    if (samples.are_picked || samples.labelled().size() < kFewTiles) return {kUsual, run(kUsual)};

    constexpr std::array kCouplings = {0.0F, 0.02F, 0.05F, 0.1F, 0.2F, 0.4F, 0.8F};
    std::vector<std::pair<FieldSettings, Confusion>> trials(kCouplings.size());
    parallel_for(trials.size(), threads_,
                 [&](std::size_t i) { trials[i] = {{kCouplings[i], 0}, run({kCouplings[i], 0})}; });
    auto best = *std::ranges::max_element(
        trials, {}, [](const auto& trial) { return trial.second.accuracy(); });
    for (const float rarity : {0.1F, 0.2F}) {
      const FieldSettings settings{best.first.coupling, rarity};
      Confusion result = run(settings);
      if (result.accuracy() >= trials.front().second.accuracy() &&
          result.balanced_accuracy() > best.second.balanced_accuracy()) {
        best = {settings, std::move(result)};
      }
    }
    return best;
  }

  std::pair<float, Confusion> tune_greedy_pass(const Matrix& evidence) const {
    std::vector<std::pair<float, Confusion>> trials;
    for (const float coupling : {0.02F, 0.05F, 0.1F, 0.2F, 0.4F}) {
      trials.emplace_back(coupling,
                          score(greedy_pass(folded_.lattice, evidence, joint_, coupling)));
    }
    return *std::ranges::max_element(trials, {},
                                     [](const auto& trial) { return trial.second.accuracy(); });
  }

 private:
  const TrainingSet::Folded& folded_;
  const Matrix& joint_;
  int threads_;
};

// Chooses the fields' settings and reports on every stage, from held-out probabilities.
void fit_context(Labeller& labeller, const TrainingSet::Folded& folded, const Matrix& alone,
                 const Matrix& surrounded, int threads) {
  // Examples never show where classes meet, but the guesses at the tiles around them do.
  std::vector<Label> labels = folded.samples.labels;
  for (std::size_t tile = 0; tile < labels.size() && folded.samples.are_picked; ++tile) {
    if (labels[tile] == kNoLabel) labels[tile] = greatest(alone[tile]);
  }
  labeller.joint = co_occurrences(folded.lattice, labels, folded.samples.classes);
  const FieldTuner tuner(folded, labeller.joint, threads);
  const auto [coupling, after_greedy] = tuner.tune_greedy_pass(alone);
  const auto [field, after_field] = tuner.tune_mean_field(surrounded);
  labeller.greedy_coupling = coupling;
  labeller.field = field;
  labeller.report.held_out = folded.held_out;
  labeller.report.stages = {{"tile alone", tuner.score(alone)},
                            {"tile and greedy pass", after_greedy},
                            {"tile and surroundings", tuner.score(surrounded)},
                            {"tile, surroundings and random field", after_field}};
}

}  // namespace

Labeller train(const TrainingSet& set, std::vector<TileClass> classes, TileKind tiles,
               const TrainingOptions& options, const Monitor& monitor) {
  if (std::ranges::count_if(set.given(), [](std::uint64_t count) { return count > 0; }) < 2) {
    throw UsageError("training needs tiles of at least two classes");
  }
  Labeller labeller{.classes = std::move(classes), .tiles = std::move(tiles)};
  labeller.report.tiles_given = set.total_given();
  TrainingSet::Folded folded = set.fold();
  Samples& samples = folded.samples;

  Inputs& inputs = labeller.inputs = standardise(set.background(), labeller.tiles.extractors);
  weigh_by_relevance(inputs, samples.thinned(kMostForRelevance), set.background());
  const Matrix background = inputs.own(set.background());
  inputs.summary_axes = principal_axes(background, kSummaryAxes);
  samples.points = inputs.own(std::move(samples.points));

  const SvmSettings settings =
      options.svm ? *options.svm
                  : choose_settings(samples.thinned(kMostForTuning), options.threads, monitor);
  TrainedClassifier alone = train_classifier(samples, settings, options.threads, monitor);
  labeller.alone = std::move(alone.classifier);
  weigh_classes(labeller, set, samples, background);

  add_surroundings(inputs, folded, settings, options);
  TrainedClassifier surrounded = train_classifier(samples, settings, options.threads, monitor);
  labeller.surrounded = std::move(surrounded.classifier);

  fit_context(labeller, folded, labeller.reweigh(std::move(alone.held_out)),
              labeller.reweigh(std::move(surrounded.held_out)), options.threads);
  return labeller;
}

}  // namespace quadrat::labelling
