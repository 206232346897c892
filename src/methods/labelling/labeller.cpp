#include "methods/labelling/labeller.h"

#include <cmath>

#include "base/monitored_for.h"

namespace quadrat::labelling {
namespace {

constexpr std::size_t kBatch = 2048;  // tiles, so that a large raster is never copied whole

Layout best_labels(const Scene& scene, Matrix probabilities) {
  Layout layout(scene.columns, scene.rows);
  layout.probabilities.resize(layout.labels.size());
  for (std::size_t tile = 0; tile < scene.cells.size(); ++tile) {
    for (std::size_t rank = 0; rank < std::min(Layout::kRanks, probabilities.columns); ++rank) {
      const std::size_t best = greatest(probabilities[tile]);
      const std::size_t place = rank * layout.cells() + scene.cells[tile];
      layout.labels[place] = best;
      layout.probabilities[place] = std::lround(255 * probabilities[tile][best]);
      probabilities[tile][best] = -1;
    }
  }
  return layout;
}

}  // namespace

Matrix Inputs::own(Matrix vectors) const {
  for (std::size_t i = 0; i < vectors.rows; ++i) {
    const std::span<float> row = vectors[i];
    for (std::size_t k = 0; k < row.size(); ++k) row[k] = (row[k] - centre[k]) * scale[k];
  }
  return vectors;
}

Matrix Inputs::side_by_side(const Matrix& own, const Matrix& surroundings) {
  Matrix both(own.rows, own.columns + surroundings.columns);
  for (std::size_t i = 0; i < own.rows; ++i) {
    std::ranges::copy(surroundings[i], std::ranges::copy(own[i], both[i].begin()).out);
  }
  return both;
}

Matrix Labeller::reweigh(Matrix probabilities) const {
  for (std::size_t i = 0; i < probabilities.rows; ++i) {
    const std::span<float> row = probabilities[i];
    const float sum = dot(row, class_weights);
    for (std::size_t c = 0; c < row.size(); ++c) row[c] *= class_weights[c] / sum;
  }
  return probabilities;
}

Layout Labeller::label(const Scene& scene, Context context, int threads,
                       const Monitor& monitor) const {
  const std::size_t count = scene.cells.size();
  if (count > 0 && scene.vectors.columns != inputs.scale.size()) {
    throw Error("the labeller takes vectors of {} values, not {}", inputs.scale.size(),
                scene.vectors.columns);
  }
  // Stacks what `compute` makes of each batch's own inputs.
  const auto in_batches = [&](std::size_t columns, const auto& compute) {
    Matrix result(count, columns);
    run_steps("Labelling", (count + kBatch - 1) / kBatch, threads, monitor, [&](std::size_t batch) {
      const std::size_t first = batch * kBatch;
      result.paste(compute(inputs.own(scene.vectors.slice(first, kBatch)), first), first);
    });
    return result;
  };

  const Lattice lattice = scene.lattice();
  if (context != Context::full) {
    const Matrix evidence = in_batches(classes.size(), [&](const Matrix& own, std::size_t) {
      return reweigh(alone.probabilities(own));
    });
    if (context == Context::none) return best_labels(scene, evidence);
    return best_labels(scene, greedy_pass(lattice, evidence, joint, greedy_coupling));
  }
  const Matrix surroundings = lattice.surroundings(
      in_batches(inputs.summary_axes.rows,
                 [&](const Matrix& own, std::size_t) { return inputs.summary(own); }));
  const Matrix evidence = in_batches(classes.size(), [&](const Matrix& own, std::size_t first) {
    const Matrix both = Inputs::side_by_side(own, surroundings.slice(first, kBatch));
    return reweigh(surrounded.probabilities(both));
  });
  return best_labels(scene, mean_field(lattice, evidence, joint, field));
}

}  // namespace quadrat::labelling
