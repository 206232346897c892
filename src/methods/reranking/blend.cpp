#include "methods/reranking/blend.h"

#include <Eigen/Core>
#include <cmath>

namespace quadrat::reranking {
namespace {

// docs/figures.md has the measurements behind these.
constexpr double kColourGain = 2;
constexpr double kLevelling = 0.25;       // 0 leaves the features' spreads, and 1 makes them equal
constexpr double kLookBesideModel = 0.2;  // of the model's spread

// The summed variance of each feature's values.
std::vector<double> spreads_of(std::span<const float> vectors, std::span<const Feature> features) {
  Eigen::Index dim = 0;
  for (const Feature& feature : features) dim += feature.size;
  const Eigen::Map<const Eigen::ArrayXXf> columns(vectors.data(), dim, std::ssize(vectors) / dim);

  // Differences from one of the vectors, so that a constant value has no spread at all.
  Eigen::ArrayXf sums = Eigen::ArrayXf::Zero(dim);
  Eigen::ArrayXf squares = sums;
  for (const auto& column : columns.colwise()) {
    sums += column - columns.col(0);
    squares += (column - columns.col(0)).square();
  }
  const auto count = static_cast<float>(columns.cols());
  const Eigen::ArrayXf variances = squares / count - (sums / count).square();

  std::vector<double> spreads;
  Eigen::Index offset = 0;
  for (const Feature& feature : features) {
    spreads.push_back(variances.segment(offset, feature.size).sum());
    offset += feature.size;
  }
  return spreads;
}

}  // namespace

std::vector<float> blend(std::span<const float> vectors, std::span<const Feature> features) {
  using enum Feature::Kind;
  const std::vector<double> spreads = spreads_of(vectors, features);
  std::vector<double> gains(features.size());
  double look_spread = 0;
  for (std::size_t i = 0; i < features.size(); ++i) {
    if (features[i].kind == model || spreads[i] <= 0) continue;
    gains[i] = (features[i].kind == colour ? kColourGain : 1) / std::pow(spreads[i], kLevelling);
    look_spread += gains[i] * spreads[i];
  }

  std::vector<float> weights;
  for (std::size_t i = 0; i < features.size(); ++i) {
    const auto [kind, size, emphasis] = features[i];
    double weight = 0;
    if (spreads[i] > 0) {
      weight = kind == model ? 1 / spreads[i] : kLookBesideModel * gains[i] / look_spread;
    }
    weights.insert(weights.end(), size, static_cast<float>(emphasis * weight));
  }
  return weights;
}

}  // namespace quadrat::reranking
