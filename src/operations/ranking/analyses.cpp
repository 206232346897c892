#include "operations/ranking/analyses.h"

#include <algorithm>

namespace quadrat {

std::set<ExtractorSet> gaps_in(const SearchIndex& index) {
  std::set<ExtractorSet> gaps;
  for (const SearchIndex::Part& part : index.parts) {
    if (part.segment->missing_from_any() == 0) continue;
    for (const Segment::FileEntry& file : part.segment->files()) {
      if (file.missing != 0 && !std::ranges::binary_search(part.removed, file.id)) {
        gaps.insert(file.missing);
      }
    }
  }
  return gaps;
}

ExtractorSet missing_from(const SearchIndex& index, RowId row) {
  const Segment& segment = *index.parts[row.part].segment;
  return segment.missing_from_any() == 0 ? 0 : segment.find(index.row(row).file)->missing;
}

std::vector<float> only(ExtractorSet analyses, std::span<const float> row,
                        const RowFormat& format) {
  std::vector<float> kept = format.join(format.split(row, ~analyses));
  kept.resize(format.dim());
  return kept;
}

}  // namespace quadrat
