#pragma once

#include <deque>
#include <memory>
#include <span>
#include <vector>

#include "methods/labelling/share_table.h"
#include "operations/ranking/selection.h"
#include "quadrat/labelling/labels.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::semantic {

// The labels of every searchable frame, in order of address. Never modified.
struct LabelIndex {
  struct Entry {
    RowRun index_rows;  // the frame itself, or its tiles
    int columns = 0;
    int rows = 0;
    std::span<const labelling::Label> labels;  // as in Layout; in one of the blocks
  };

  // The position of the entry that has this row, which must not be unlabelled.
  std::size_t entry_of(RowId row) const;

  std::vector<Entry> entries;
  labelling::ShareTable shares;    // one for each entry
  std::vector<RowRun> unlabelled;  // the frames that have no labelled tile, and so no entry
  std::size_t unstored = 0;        // files whose labels were worked out
  std::size_t failures = 0;        // files that could not be labelled
  std::string failure;             // names one of them, and the cause

  std::deque<std::vector<labelling::Label>> blocks;
  std::vector<std::vector<std::uint32_t>> by_part;  // the entries of each part of the index
};

// Read from the catalogue, unless nothing has changed since the last call. Labels that are not
// stored are worked out, and kept only in memory.
std::shared_ptr<const LabelIndex> label_index(Collection& collection, const Snapshot& snapshot,
                                              const StoredLabeller& labeller,
                                              const Monitor& monitor);

}  // namespace quadrat::semantic
