#include "methods/copies/lattice.h"

#include <numbers>

namespace quadrat::copies {
namespace {

constexpr int kHighestOrder = 6;  // u + v; beyond it nearly all is rounded to zero
constexpr int kLeastStep = 3;     // finer ones drown in the rounding of the pixels
constexpr int kCoarseStep = 10;
constexpr int kGreatestStep = 120;
constexpr int kLeastBlocks = 12;
constexpr int kLeastFrequencies = 3;  // or one and the mean
constexpr float kLeastRegularity = 0.6F;
constexpr float kRoundingOfPixels = 1;  // levels
constexpr float kLoosenessOfRounding = 0.32F;
constexpr std::size_t kLeastSamples = 30;

// Row u holds the cosine of frequency u.
Block cosines() {
  Block basis;
  for (int u = 0; u < kBlockSide; ++u) {
    for (int x = 0; x < kBlockSide; ++x) {
      basis[kBlockSide * u + x] = std::sqrt((u == 0 ? 1.0F : 2.0F) / kBlockSide) *
                                  std::cos((x + 0.5F) * u * std::numbers::pi_v<float> / kBlockSide);
    }
  }
  return basis;
}

// Transforms the rows, and writes them as columns.
Block transformed(const Block& values) {
  static const Block kBasis = cosines();
  Block result{};
  for (int y = 0; y < kBlockSide; ++y) {
    for (int u = 0; u < kBlockSide; ++u) {
      for (int x = 0; x < kBlockSide; ++x) {
        result[kBlockSide * u + y] += kBasis[kBlockSide * u + x] * values[kBlockSide * y + x];
      }
    }
  }
  return result;
}

// Within 0.001 of cos(2 pi turns), for turns that are not negative.
float cosine_of(float turns) {
  const float x = 4 * std::abs(turns - static_cast<float>(static_cast<int>(turns)) - 0.5F) - 1;
  return x * (1.5703F + x * x * (0.0718F * x * x - 0.6421F));
}

// 1 if all that is not rounded to zero lies on multiples of the step, and about 0 by chance.
// The magnitudes descend.
float regularity(const std::vector<float>& magnitudes, float step) {
  constexpr std::size_t kEnough = 200;
  const auto end = std::ranges::lower_bound(magnitudes, step / 2, std::greater());
  const auto count = static_cast<std::size_t>(end - magnitudes.begin());
  if (count < kLeastBlocks) return 0;
  float sum = 0;
  float total = 0;
  for (std::size_t i = 0; i < count; i += 1 + count / kEnough) {
    sum += cosine_of(magnitudes[i] / step);
    ++total;
  }
  const bool is_beyond_chance = sum > 3 * std::sqrt(total);
  return is_beyond_chance ? sum / total : 0;
}

// The largest that is regular, and more so than its neighbours: its divisors are regular too.
float step_of(const std::vector<Block>& blocks, int frequency) {
  std::vector<float> magnitudes;
  for (const Block& block : blocks) {
    const float magnitude = std::abs(block[frequency]);
    if (magnitude > kLeastStep / 2.0F) magnitudes.push_back(magnitude);
  }
  std::ranges::sort(magnitudes, std::greater());
  int step = kGreatestStep;
  // Means that lie close together are all near a multiple of any large step.
  if (frequency == 0 && !magnitudes.empty()) {
    const std::size_t tenth = magnitudes.size() / 10;
    step = std::min<int>(step, (magnitudes[tenth] - magnitudes.rbegin()[tenth]) / 3);
  }
  while (step >= kLeastStep && regularity(magnitudes, step) < kLeastRegularity) --step;
  if (step < kLeastStep) return 0;
  while (step > kLeastStep && regularity(magnitudes, step - 1) > regularity(magnitudes, step))
    --step;
  return static_cast<float>(step);
}

}  // namespace

Block levels_in(const Channel& channel, const Region& block) {
  Block levels;
  for (int y = 0; y < kBlockSide; ++y) {
    std::copy_n(channel.row(block.y + y) + block.x, kBlockSide, &levels[kBlockSide * y]);
  }
  return levels;
}

Block spectrum_of(const Block& levels) {
  Block spectrum = transformed(transformed(levels));
  spectrum[0] -= 128 * kBlockSide;
  return spectrum;
}

std::optional<Lattice> Lattice::of(const std::vector<Block>& blocks) {
  Lattice lattice;
  Block& steps = lattice.steps_;
  for (int frequency = 1; frequency < std::ssize(steps); ++frequency) {
    if (frequency % kBlockSide + frequency / kBlockSide > kHighestOrder) continue;
    steps[frequency] = step_of(blocks, frequency);
  }
  // The mean suffers most from a change of tone, so only a smooth picture has to rely on it.
  const auto found = std::ssize(steps) - std::ranges::count(steps, 0);
  if (found < kLeastFrequencies) {
    steps[0] = step_of(blocks, 0);
    if (found == 0 || steps[0] == 0) return std::nullopt;
  }

  std::vector<float> offsets;
  for (const Block& block : blocks) {
    for (std::size_t i = 0; i < steps.size(); ++i) {
      if (steps[i] == 0 || std::abs(block[i]) < steps[i] / 2) continue;
      offsets.push_back(std::abs(std::remainder(block[i], steps[i])));
    }
  }
  lattice.looseness_ = median(offsets);
  // In the smooth blocks of a coarse lattice, the pixels' rounding errors add up.
  const bool is_coarse =
      std::ranges::none_of(steps, [](float step) { return step > 0 && step < kCoarseStep; });
  lattice.is_tight_ = lattice.looseness_ < (is_coarse ? 1.5F : 1) * kLoosenessOfRounding;
  if (found < kLeastFrequencies && !lattice.is_tight_) return std::nullopt;
  return lattice;
}

float Lattice::coarseness_over(const Lattice& other) const {
  float own_sum = 0;
  float other_sum = 0;
  for (std::size_t i = 0; i < steps_.size(); ++i) {
    if (steps_[i] == 0 || other.steps_[i] == 0) continue;
    own_sum += steps_[i];
    other_sum += other.steps_[i];
  }
  return other_sum > 0 ? own_sum / other_sum : 1;
}

std::optional<Lattice::Fit> Lattice::fit(const std::vector<Block>& own,
                                         const std::vector<Block>& other) const {
  std::vector<float> offsets;  // in steps
  std::vector<float> scaled_offsets;
  float strays = 0;
  for (std::size_t frequency = 0; frequency < steps_.size(); ++frequency) {
    const float step = steps_[frequency];
    if (step == 0) continue;
    // Small values crowd towards zero, so they do not fill their cells evenly.
    std::vector<std::pair<float, float>> large;
    float product = 0;
    float square = 0;
    for (std::size_t i = 0; i < own.size(); ++i) {
      const float value = own[i][frequency];
      if (std::abs(value) < 1.5F * step) continue;
      large.emplace_back(value, other[i][frequency]);
      product += value * other[i][frequency];
      square += value * value;
    }
    if (std::ssize(large) < kLeastBlocks || product <= 0) continue;
    for (const auto& [value, others] : large) {
      offsets.push_back(std::abs(others - value) / step);
      // Resampling and sharpening scale each frequency by a factor of its own.
      scaled_offsets.push_back(std::abs(others * square / product - value) / step);
      if (std::abs(others - value) > step / 2 + kRoundingOfPixels) ++strays;
    }
  }
  if (offsets.size() < kLeastSamples) return std::nullopt;
  // A factor also absorbs the lean of values towards zero within their cells.
  constexpr float kDoubtOfFactors = 1.3F;
  return Fit{4 * std::min(median(offsets), kDoubtOfFactors * median(scaled_offsets)),
             strays / offsets.size()};
}

}  // namespace quadrat::copies
