#include "methods/landmarks/patch.h"

#include <numbers>
#include <numeric>

namespace quadrat::landmarks {
namespace {

// Each in turn is the term whose sign agreed most often between two views of one spot, for what it
// added to the signs before it in telling different spots apart.
constexpr Term kSteadiestTerms[] = {
    {2, 0, 3}, {1, 3, 0}, {0, 1, 0}, {2, 0, 1}, {2, 1, 0}, {2, 0, 0}, {1, 1, 0}, {4, 1, 0},
    {0, 0, 1}, {3, 0, 0}, {1, 2, 0}, {0, 0, 2}, {3, 1, 0}, {4, 0, 1}, {2, 1, 2}, {4, 0, 0},
    {0, 2, 0}, {3, 0, 1}, {2, 0, 5}, {1, 1, 1}, {0, 1, 1}, {0, 1, 2}, {2, 1, 1}, {4, 1, 1},
    {1, 5, 0}, {5, 0, 0}, {2, 2, 3}, {1, 2, 1}, {6, 0, 0}, {3, 4, 0}, {1, 3, 1}, {1, 0, 1}};

void list_terms(PatchTables& tables) {
  std::vector<Term> terms(std::begin(kSteadiestTerms), std::end(kSteadiestTerms));
  for (int frequency = 0; frequency <= kHighestFrequency; ++frequency) {
    // The strength's mean is taken away, and the turn makes that of the first cosine negative.
    for (int field = frequency == 0 ? 2 : 0; field < kFields; ++field) {
      for (int across = 0; across <= frequency; ++across) {
        const Term term{field, across, frequency - across};
        if (std::ranges::count(terms, term) == 0) terms.push_back(term);
      }
    }
  }
  std::copy_n(terms.begin(), tables.terms.size(), tables.terms.begin());
}

// Gram and Schmidt's way.
void make_orthonormal(PatchTables& tables) {
  const auto dot = [](const Patch& a, const Patch& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
  };
  for (Patch& wave : tables.waves) {
    for (const Patch* earlier = tables.waves.data(); earlier != &wave; ++earlier) {
      const float overlap = dot(wave, *earlier);
      for (int i = 0; i < kPatchArea; ++i) wave[i] -= overlap * (*earlier)[i];
    }
    const float length = std::sqrt(dot(wave, wave));
    for (float& value : wave) value /= length;
  }
}

PatchTables make_tables() {
  constexpr float kMiddle = (kPatchSide - 1) / 2.0F;
  PatchTables tables{};
  for (int i = 0; i < kPatchArea; ++i) {
    const auto [row, column] = std::div(i, kPatchSide);
    const Point from_middle{column - kMiddle, row - kMiddle};
    tables.x[i] = 2 * from_middle.x / kPatchSide;
    tables.y[i] = 2 * from_middle.y / kPatchSide;
    const float window = std::max(0.0F, 1 - std::pow(distance(from_middle, {}) / kMiddle, 2.0F));
    tables.narrow_window[i] = window * window;
    tables.mean[i] = std::sqrt(window);
    tables.moment_x[i] = window * tables.x[i];
    tables.moment_y[i] = window * tables.y[i];
    const auto cosine = [](int half_periods, int place) {
      return std::cos(std::numbers::pi_v<float> * half_periods * place / (kPatchSide - 1));
    };
    for (int across = 0; across <= kHighestFrequency; ++across) {
      for (int down = 0; across + down <= kHighestFrequency; ++down) {
        tables.waves[Term{0, across, down}.wave()][i] =
            std::sqrt(window) * cosine(across, column) * cosine(down, row);
      }
    }
  }
  const float total = std::reduce(tables.mean.begin(), tables.mean.end());
  for (float& weight : tables.mean) weight /= total;
  make_orthonormal(tables);
  list_terms(tables);
  return tables;
}

}  // namespace

const PatchTables& patch_tables() {
  static const PatchTables kTables = make_tables();
  return kTables;
}

}  // namespace quadrat::landmarks
