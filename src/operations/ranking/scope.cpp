#include "operations/ranking/scope.h"

#include <algorithm>

namespace quadrat {

const Selection& Scope::having(ExtractorSet analyses) const {
  const auto is_mixed = [&](const SearchIndex::Part& part) {
    return (part.segment->missing_from_any() & used_) != 0;
  };
  if (analyses == used_ && std::ranges::none_of(items_.index().parts, is_mixed)) return selection_;
  const auto [entry, is_new] = by_analyses_.try_emplace(analyses, selection_);
  if (is_new) {
    entry->second.drop_files_if(
        [&](ExtractorSet missing) { return (used_ & ~missing) != analyses; });
  }
  return entry->second;
}

void Scope::keep_only(std::span<const RowId> rows) {
  selection_.keep_only(rows);
  by_analyses_.clear();
}

}  // namespace quadrat
