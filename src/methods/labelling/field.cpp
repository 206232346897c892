#include "methods/labelling/field.h"

#include <cmath>
#include <numeric>

namespace quadrat::labelling {
namespace {

constexpr std::size_t kDirections = Lattice::kDirections;
constexpr int kSweeps = 3;

// How often each class starts (first) and ends (second) a pair in one direction.
std::pair<std::vector<float>, std::vector<float>> marginals(const Matrix& joint, std::size_t way) {
  const std::size_t classes = joint.columns;
  std::vector<float> from(classes);
  std::vector<float> to(classes);
  for (std::size_t a = 0; a < classes; ++a) {
    for (std::size_t b = 0; b < classes; ++b) {
      from[a] += joint[way * classes + a][b];
      to[b] += joint[way * classes + a][b];
    }
  }
  return {from, to};
}

// Row way * classes + b holds what each class of a tile gains from class b in that neighbour.
Matrix pair_potentials(const Matrix& joint, float coupling, bool mutual_information) {
  const std::size_t classes = joint.columns;
  Matrix potentials(2 * joint.rows, classes);
  for (std::size_t way = 0; way < kDirections; ++way) {
    const auto [from, to] = marginals(joint, way);
    for (std::size_t a = 0; a < classes; ++a) {
      for (std::size_t b = 0; b < classes; ++b) {
        const float chance = mutual_information ? from[a] * to[b] : 1;
        const float gain = coupling * std::log(joint[way * classes + a][b] / chance);
        potentials[way * classes + b][a] = gain;
        potentials[(way + kDirections) * classes + a][b] = gain;
      }
    }
  }
  return potentials;
}

void add(std::span<float> sum, float weight, std::span<const float> values) {
  for (std::size_t c = 0; c < sum.size(); ++c) sum[c] += weight * values[c];
}

Matrix logarithms(Matrix values) {
  for (float& value : values.values) value = std::log(value);
  return values;
}

}  // namespace

Matrix co_occurrences(const Lattice& lattice, std::span<const Label> labels, std::size_t classes) {
  constexpr float kImaginedPairs = 4;  // for each class
  Matrix joint(kDirections * classes, classes, kImaginedPairs * 0.4F / classes);
  for (std::size_t way = 0; way < kDirections; ++way) {
    for (std::size_t c = 0; c < classes; ++c) joint[way * classes + c][c] += kImaginedPairs * 0.6F;
    for (std::size_t tile = 0; tile < labels.size(); ++tile) {
      const std::uint32_t other = lattice[tile][way];
      if (other == Lattice::kNone || labels[tile] == kNoLabel || labels[other] == kNoLabel)
        continue;
      ++joint[way * classes + labels[tile]][labels[other]];
    }
    const std::span<float> counts(joint[way * classes].data(), classes * classes);
    const float total = std::accumulate(counts.begin(), counts.end(), 0.0F);
    for (float& count : counts) count /= total;
  }
  return joint;
}

Matrix mean_field(const Lattice& lattice, const Matrix& evidence, const Matrix& joint,
                  FieldSettings settings) {
  constexpr float kNegligible = 0.01F;  // skipping these keeps a sweep linear in the classes
  const std::size_t classes = joint.columns;
  const Matrix potentials = pair_potentials(joint, settings.coupling, true);
  std::vector<float> commonness = marginals(joint, 0).first;
  for (float& value : commonness) value = std::log(value);

  const Matrix own = logarithms(evidence);
  Matrix beliefs = evidence;
  for (int sweep = 0; sweep < kSweeps; ++sweep) {
    for (std::size_t tile = 0; tile < lattice.size(); ++tile) {
      std::ranges::copy(own[tile], beliefs[tile].begin());
      add(beliefs[tile], -settings.rarity, commonness);
      for (std::size_t way = 0; way < Lattice::kNeighbours; ++way) {
        const std::uint32_t other = lattice[tile][way];
        if (other == Lattice::kNone) continue;
        for (std::size_t c = 0; c < classes; ++c) {
          const float belief = beliefs[other][c];
          if (belief > kNegligible) add(beliefs[tile], belief, potentials[way * classes + c]);
        }
      }
      softmax(beliefs[tile]);
    }
  }
  return beliefs;
}

Matrix greedy_pass(const Lattice& lattice, const Matrix& evidence, const Matrix& joint,
                   float coupling) {
  const Matrix potentials = pair_potentials(joint, coupling, false);
  Matrix beliefs = logarithms(evidence);
  for (std::size_t tile = 0; tile < lattice.size(); ++tile) {
    for (std::size_t way = kDirections; way < Lattice::kNeighbours; ++way) {
      const std::uint32_t other = lattice[tile][way];
      if (other == Lattice::kNone) continue;
      add(beliefs[tile], 1, potentials[way * joint.columns + greatest(beliefs[other])]);
    }
    softmax(beliefs[tile]);
  }
  return beliefs;
}

}  // namespace quadrat::labelling
