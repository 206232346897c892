#pragma once

#include <map>

#include "operations/ranking/analyses.h"
#include "operations/ranking/items.h"
#include "operations/ranking/selection.h"

namespace quadrat {

// The rows that may answer a query, and what each can be compared by.
class Scope {
 public:
  Scope(Items& items, Selection selection, Needs needs)
      : items_(items), selection_(std::move(selection)), used_(needs.used & ~needs.absent) {}

  Items& items() const { return items_; }
  const Selection& selection() const { return selection_; }

  ExtractorSet analyses_of(RowId row) const { return used_ & ~missing_from(items_.index(), row); }
  bool is_complete(RowId row) const { return analyses_of(row) == used_; }

  // The selected rows that have just these of the analyses used.
  const Selection& having(ExtractorSet analyses) const;
  const Selection& complete() const { return having(used_); }

  void keep_only(std::span<const RowId> rows);

 private:
  Items& items_;
  Selection selection_;
  ExtractorSet used_;
  mutable std::map<ExtractorSet, Selection> by_analyses_;
};

}  // namespace quadrat
