#include "quadrat/labeling/labels.h"

#include <algorithm>
#include <numeric>

namespace quadrat::labeling {

std::vector<float> Layout::shares(std::size_t classes) const {
  std::vector<std::size_t> counts(classes);
  for (std::size_t cell = 0; cell < cells(); ++cell) {
    if (at(cell) != kNoLabel) ++counts[at(cell)];
  }
  const double total = std::max(std::accumulate(counts.begin(), counts.end(), 0.0), 1.0);
  std::vector<float> fractions(classes);
  for (std::size_t c = 0; c < classes; ++c) fractions[c] = static_cast<float>(counts[c] / total);
  return fractions;
}

}  // namespace quadrat::labeling
