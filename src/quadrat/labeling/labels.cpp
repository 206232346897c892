#include "quadrat/labeling/labels.h"

#include <algorithm>
#include <array>

namespace quadrat::labeling {

std::vector<float> shares_of(std::span<const Label> labels, std::size_t classes) {
  std::array<std::uint32_t, kNoLabel + 1> counts{};
  for (const Label label : labels) ++counts[label];
  const double total = std::max<std::size_t>(labels.size() - counts[kNoLabel], 1);
  std::vector<float> fractions(classes);
  for (std::size_t c = 0; c < classes; ++c) fractions[c] = static_cast<float>(counts[c] / total);
  return fractions;
}

}  // namespace quadrat::labeling
