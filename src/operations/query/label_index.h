#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "methods/labelling/share_table.h"
#include "quadrat/semantic/labellers.h"
#include "storage/index/snapshot.h"

namespace quadrat::semantic {

using labelling::Label;

// The labels of every searchable frame, in order of address. Never modified.
struct LabelIndex {
  struct Entry {
    RowId row;
    int columns = 0;
    int rows = 0;
    std::span<const Label> labels;  // as in Layout; in one of the blocks
  };

  std::vector<Entry> entries;  // frames with no labelled tile are left out
  std::deque<std::vector<Label>> blocks;
  labelling::ShareTable shares;
  bool is_complete = false;  // whether the labeller has been over every frame
};

// Read from the catalogue, unless nothing has changed since the last call.
std::shared_ptr<const LabelIndex> label_index(Collection& collection, const Snapshot& snapshot,
                                              const StoredLabeller& labeller,
                                              const Monitor& monitor);

}  // namespace quadrat::semantic
