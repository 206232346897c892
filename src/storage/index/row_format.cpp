#include "storage/index/row_format.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "protocol/requests/analysers.h"
#include "quadrat/base/error.h"

namespace quadrat {
namespace {

std::vector<Extractor> extractors_for(const ExtractSettings& settings, Level level) {
  using enum Analyser::Output;
  std::vector<Extractor> extractors;
  for (Analyser& analyser : analysers_for(settings)) {
    if (analyser.output != (level == Level::frames ? frame_vectors : tile_vectors)) continue;
    extractors.push_back(std::move(analyser.extractor));
  }
  return extractors;
}

ExtractorSet set_where(std::size_t count, const auto& holds) {
  ExtractorSet set = 0;
  for (std::size_t i = 0; i < count; ++i) set |= holds(i) ? 1U << i : 0U;
  return set;
}

}  // namespace

void check_weight(std::string_view feature, double weight) {
  constexpr double kLargest = 1e12;
  if (const bool in_range = weight >= 0 && weight <= kLargest; !in_range) {
    throw UsageError("the weight of {} is {}, not from 0 to {}", feature, weight, kLargest);
  }
}

RowFormat::RowFormat(const ExtractSettings& settings, Level level)
    : level_(level),
      settings_(settings),
      extractors_(extractors_for(settings, level)),
      bands_(band_settings(settings)),
      key_(bands_) {
  for (const Extractor& extractor : extractors_) {
    offsets_.push_back(dim_);
    dim_ += extractor.dim();
    blocks_.insert(blocks_.end(), extractor.blocks.begin(), extractor.blocks.end());
    key_ += "\n" + extractor.id;
  }
}

std::optional<RowFormat::Place> RowFormat::place_of(const std::string& extractor) const {
  const auto found = std::ranges::find(extractors_, extractor, &Extractor::id);
  if (found == extractors_.end()) return std::nullopt;
  return Place{offsets_[found - extractors_.begin()], static_cast<std::size_t>(found->dim())};
}

std::vector<float> RowFormat::weights(const std::map<std::string, double>& chosen) const {
  std::vector<Block> blocks = blocks_;
  for (const auto& [name, weight] : chosen) {
    const std::string folded = fold_case(name) == "color" ? "colour" : fold_case(name);
    const auto block = std::ranges::find(blocks, folded, &Block::name);
    if (block == blocks.end()) {
      std::vector<std::string> names;
      std::ranges::transform(blocks, std::back_inserter(names), &Block::name);
      throw UsageError("there is no feature '{}'; there are: {}", name, fmt::join(names, ", "));
    }
    check_weight(name, weight);
    block->weight = static_cast<float>(weight);
  }
  std::vector<float> weights;
  for (const Block& block : blocks) weights.insert(weights.end(), block.size, block.weight);
  if (used_by(weights) == 0) throw UsageError("every feature's weight is zero");
  return weights;
}

ExtractorSet RowFormat::used_by(std::span<const float> weights) const {
  return set_where(extractors_.size(), [&](std::size_t i) {
    return std::ranges::max(weights.subspan(offsets_[i], extractors_[i].dim())) > 0;
  });
}

ExtractorSet RowFormat::missing_from(const Vectors& vectors) const {
  return set_where(extractors_.size(),
                   [&](std::size_t i) { return !vectors.contains(extractors_[i].id); });
}

ExtractorSet RowFormat::missing_from(const std::vector<catalog::Analysis>& analyses) const {
  return set_where(extractors_.size(), [&](std::size_t i) {
    return std::ranges::none_of(analyses, [&](const catalog::Analysis& analysis) {
      return analysis.serves(extractors_[i].id, bands_);
    });
  });
}

std::vector<float> RowFormat::join(const Vectors& vectors) const {
  std::vector<float> rows;
  for (std::size_t i = 0; i < extractors_.size(); ++i) {
    const auto found = vectors.find(extractors_[i].id);
    if (found == vectors.end()) continue;
    const std::size_t size = extractors_[i].dim();
    const std::size_t count = found->second.size() / size;
    rows.resize(std::max(rows.size(), count * dim_));
    for (std::size_t row = 0; row < count; ++row) {
      std::copy_n(&found->second[row * size], size, &rows[row * dim_ + offsets_[i]]);
    }
  }
  return rows;
}

Vectors RowFormat::split(std::span<const float> row, ExtractorSet missing) const {
  Vectors vectors;
  for (std::size_t i = 0; i < extractors_.size(); ++i) {
    if ((missing >> i & 1U) != 0) continue;
    const auto values = row.subspan(offsets_[i], extractors_[i].dim());
    vectors[extractors_[i].id].assign(values.begin(), values.end());
  }
  return vectors;
}

}  // namespace quadrat
