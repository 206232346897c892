#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/collection/level.h"
#include "quadrat/records/record.h"
#include "storage/catalog/analyses.h"

namespace quadrat {

inline const char* name_of(Level level) { return level == Level::frames ? "frames" : "tiles"; }

// Bit i stands for a format's i-th extractor.
using ExtractorSet = std::uint32_t;

// Throws UsageError unless a feature can have this weight.
void check_weight(std::string_view feature, double weight);

// How the vectors of a level's extractors lie side by side in a row of the search index.
class RowFormat {
 public:
  // Has no extractors for tiles if the settings ask for none.
  RowFormat(const ExtractSettings& settings, Level level);

  Level level() const { return level_; }
  const ExtractSettings& settings() const { return settings_; }
  const std::vector<Extractor>& extractors() const { return extractors_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  std::size_t dim() const { return dim_; }

  // Where an extractor's values lie in a row; none if it is not one of this format's.
  struct Place {
    std::size_t offset;
    std::size_t size;
  };
  std::optional<Place> place_of(const std::string& extractor) const;

  // Differs between any two layouts whose rows must not be compared.
  const std::string& key() const { return key_; }

  // One weight for each dimension: its block's in `chosen`, else the block's own. Throws UsageError
  // for an unknown name, a negative weight, or if all are zero.
  std::vector<float> weights(const std::map<std::string, double>& chosen = {}) const;

  ExtractorSet used_by(std::span<const float> weights) const;
  ExtractorSet missing_from(const Vectors& vectors) const;
  ExtractorSet missing_from(const std::vector<catalog::Analysis>& analyses) const;

  // One row for each item, with zeros for an extractor that is missing.
  std::vector<float> join(const Vectors& vectors) const;
  Vectors split(std::span<const float> row, ExtractorSet missing) const;

 private:
  Level level_;
  ExtractSettings settings_;
  std::vector<Extractor> extractors_;
  std::vector<std::size_t> offsets_;  // of each extractor's values in a row
  std::vector<Block> blocks_;
  std::size_t dim_ = 0;
  std::string bands_;
  std::string key_;
};

}  // namespace quadrat
