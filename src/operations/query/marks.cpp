#include "operations/query/marks.h"

#include <algorithm>

#include "operations/query/examples.h"

namespace quadrat {
namespace {

// Empty if no like has the extractor's vectors.
std::vector<float> mean_of_likes(std::span<const Example* const> examples,
                                 const Extractor& extractor) {
  const std::size_t dim = extractor.dim();
  std::vector<double> sum(dim);
  double total = 0;
  for (const Example* example : examples) {
    const auto found = example->vectors.find(extractor.id);
    if (example->relevance < 0 || found == example->vectors.end()) continue;
    const std::vector<float>& values = found->second;
    const double share = example->relevance * dim / values.size();
    for (std::size_t i = 0; i < values.size(); ++i) sum[i % dim] += share * values[i];
    total += example->relevance;
  }
  if (total == 0) return {};
  for (double& value : sum) value /= total;
  return {sum.begin(), sum.end()};
}

}  // namespace

Marks::Marks(std::span<const Example> examples, ExtractorSet analyses, const RowFormat& format,
             const Monitor& monitor) {
  std::vector<const Example*> usable;
  for (const Example& example : examples) {
    if ((analyses_of(example, format) & analyses) == 0) {
      monitor.warn(fmt::format("{}: {}; its mark is not used", to_string(example.address),
                               why_unusable(example)));
      continue;
    }
    usable.push_back(&example);
    rows_.push_back(format.join(example.vectors));
  }

  const std::size_t dim = format.dim();
  for (const Extractor& extractor : format.extractors()) {
    const std::vector<float> mean = mean_of_likes(usable, extractor);
    const std::size_t offset = format.place_of(extractor.id)->offset;
    for (std::size_t i = 0; i < usable.size(); ++i) {
      if (usable[i]->vectors.contains(extractor.id)) continue;
      for (std::size_t at = offset; at < rows_[i].size(); at += dim) {
        std::ranges::copy(mean, &rows_[i][at]);
      }
    }
  }

  for (std::size_t i = 0; i < usable.size(); ++i) {
    const std::size_t count = rows_[i].size() / dim;
    for (std::size_t row = 0; row < count; ++row) {
      marks_.push_back({std::span(rows_[i]).subspan(row * dim, dim), usable[i]->relevance / count});
    }
  }
}

}  // namespace quadrat
