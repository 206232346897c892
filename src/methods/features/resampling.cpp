#include "methods/features/resampling.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <utility>

namespace quadrat::features {

Resampling::Resampling(int from, int to) {
  const double step = static_cast<double>(from) / to;
  const double reach = std::max(step, 1.0);
  for (int i = 0; i < to; ++i) {
    const double centre = (i + 0.5) * step - 0.5;
    const int first = std::max(static_cast<int>(std::floor(centre - reach)) + 1, 0);
    const int end = std::min(static_cast<int>(std::ceil(centre + reach)), from);
    const auto height = [&](int sample) { return reach - std::abs(sample - centre); };
    double total = 0;
    for (int sample = first; sample < end; ++sample) total += height(sample);
    for (int sample = first; sample < end; ++sample) {
      taps_.push_back(static_cast<float>(height(sample) / total));
    }
    firsts_.push_back(first);
    offsets_.push_back(static_cast<int>(taps_.size()));
  }
}

std::shared_ptr<const Resampling> Resampling::between(int from, int to) {
  if (!std::has_single_bit(static_cast<unsigned>(from))) {
    return std::make_shared<Resampling>(from, to);
  }
  thread_local std::map<std::pair<int, int>, std::shared_ptr<const Resampling>> kept;
  auto& resampling = kept[{from, to}];
  if (!resampling) resampling = std::make_shared<Resampling>(from, to);
  return resampling;
}

}  // namespace quadrat::features
