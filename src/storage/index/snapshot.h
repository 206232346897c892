#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "quadrat/collection/collection.h"
#include "storage/index/segment.h"

namespace quadrat {

// A row of a SearchIndex.
struct RowId {
  std::uint32_t part = 0;
  std::uint32_t row = 0;

  auto operator<=>(const RowId&) const = default;
};

// The rows of one file.
struct FileRows {
  std::uint32_t part = 0;
  const Segment::FileEntry* entry = nullptr;

  std::uint32_t size() const { return entry->rows; }
  RowId operator[](std::uint32_t i) const { return {part, entry->first_row + i}; }
};

// Every searchable row of one level, at one state of the catalogue. Never modified.
struct SearchIndex {
  struct Part {
    std::shared_ptr<const Segment> segment;
    std::vector<catalog::FileId> removed;  // still in the segment, but no longer in the collection
  };

  RowFormat format;
  std::vector<Part> parts;

  const Segment::Row& row(RowId id) const { return parts[id.part].segment->rows()[id.row]; }
  std::span<const float> vector(RowId id) const { return parts[id.part].segment->vector(id.row); }

  // As Segment::read_vector. Returns `to`.
  std::span<const float> read_vector(RowId id, std::span<float> to) const {
    parts[id.part].segment->read_vector(id.row, to);
    return to;
  }

  // None for a companion.
  std::optional<FileRows> rows_of(catalog::FileId file) const;
  std::optional<RowId> find(const Segment::Row& wanted) const;
};

// The catalogue and its search index as they were at one moment, whatever an indexer does since.
struct Snapshot {
  Session session;
  std::shared_ptr<const SearchIndex> index;

  catalog::Database& database() const { return session.database(); }
};

// Costs a few queries while nothing has changed. Rebuilds what is missing, damaged or far behind.
Snapshot take_snapshot(Collection& collection, Level level, const Monitor& monitor);

}  // namespace quadrat
