#include "quadrat/labelling/labels.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace quadrat::labelling {

std::vector<float> shares_of(std::span<const Label> labels, std::size_t classes) {
  // Neighbours mostly agree, and each count of one tally would wait for the one before.
  std::array<std::array<std::uint32_t, 4>, kNoLabel + 1> tallies{};
  for (std::size_t i = 0; i < labels.size(); ++i) ++tallies[labels[i]][i % 4];
  const auto count = [&](std::size_t label) {
    return std::reduce(tallies[label].begin(), tallies[label].end());
  };
  const double total = std::max<std::size_t>(labels.size() - count(kNoLabel), 1);
  std::vector<float> fractions(classes);
  for (std::size_t c = 0; c < classes; ++c) fractions[c] = static_cast<float>(count(c) / total);
  return fractions;
}

}  // namespace quadrat::labelling
