#include "operations/query/label_index.h"

#include <algorithm>
#include <mutex>

#include "storage/catalog/database.h"

namespace quadrat::semantic {
namespace {

struct LatestLabelIndex {
  std::mutex mutex;
  std::weak_ptr<const SearchIndex> rows;
  std::pair<std::int64_t, std::int64_t> labeller_and_last_layout;
  std::shared_ptr<const LabelIndex> index;
};

// An entry with no labels yet for every row, in order of address.
std::vector<LabelIndex::Entry> blank_entries(const Snapshot& snapshot) {
  std::vector<LabelIndex::Entry> entries;
  for (auto rows = snapshot.database().query("SELECT id FROM files ORDER BY path"); rows.next();) {
    const auto file = snapshot.index->rows_of(rows.integer(0));
    for (std::uint32_t i = 0; file && i < file->size(); ++i) entries.push_back({(*file)[i]});
  }
  return entries;
}

// Growing one array would copy it, and fault its pages in, several times over.
std::span<const Label> keep(std::span<const std::byte> bytes, LabelIndex& index) {
  constexpr std::size_t kBlock = 1 << 20;
  if (index.blocks.empty() || index.blocks.back().size() + bytes.size() > kBlock) {
    index.blocks.emplace_back().reserve(std::max(kBlock, bytes.size()));
  }
  std::vector<Label>& block = index.blocks.back();
  const auto* labels = reinterpret_cast<const Label*>(bytes.data());
  block.insert(block.end(), labels, labels + bytes.size());
  return std::span(block).last(bytes.size());
}

// Reads the layouts as they lie in the catalogue, which is far quicker than in order of address.
void read_labels(const Snapshot& snapshot, std::int64_t labeller, LabelIndex& index,
                 const Monitor& monitor) {
  std::vector<std::vector<LabelIndex::Entry*>> entry_at;
  for (const auto& part : snapshot.index->parts) entry_at.emplace_back(part.segment->rows().size());
  for (LabelIndex::Entry& entry : index.entries) entry_at[entry.row.part][entry.row.row] = &entry;

  std::size_t found = 0;
  catalog::Rows rows = snapshot.database().query(
      "SELECT files.id, frame, columns, rows, labels FROM layouts CROSS JOIN files USING (content) "
      "WHERE +labeller = ?",
      {labeller});
  while (rows.next()) {
    monitor.check();
    const auto row = snapshot.index->find({rows.integer(0), static_cast<int>(rows.integer(1)), -1});
    if (!row) continue;
    *entry_at[row->part][row->row] = {*row, static_cast<int>(rows.integer(2)),
                                      static_cast<int>(rows.integer(3)), keep(rows.blob(4), index)};
    ++found;
  }
  index.is_complete = found == index.entries.size();
}

LabelIndex read_index(const Snapshot& snapshot, const StoredLabeller& labeller,
                      const Monitor& monitor) {
  const std::size_t classes = labeller.classes().size();
  LabelIndex index{.entries = blank_entries(snapshot), .shares = labelling::ShareTable(classes)};
  read_labels(snapshot, labeller.id, index, monitor);
  for (const LabelIndex::Entry& entry : std::exchange(index.entries, {})) {
    const std::vector<float> shares = labelling::shares_of(
        entry.labels.first(entry.labels.size() / labelling::Layout::kRanks), classes);
    if (std::ranges::max(shares) == 0) continue;
    index.entries.push_back(entry);
    index.shares.append(shares);
  }
  return index;
}

}  // namespace

std::shared_ptr<const LabelIndex> label_index(Collection& collection, const Snapshot& snapshot,
                                              const StoredLabeller& labeller,
                                              const Monitor& monitor) {
  const std::pair state(labeller.id, snapshot.database().integer("SELECT max(id) FROM layouts"));
  auto& latest = collection.cache<LatestLabelIndex>();
  const std::scoped_lock lock(latest.mutex);
  if (latest.rows.lock() != snapshot.index || latest.labeller_and_last_layout != state) {
    latest.index = std::make_shared<LabelIndex>(read_index(snapshot, labeller, monitor));
    latest.rows = snapshot.index;
    latest.labeller_and_last_layout = state;
  }
  return latest.index;
}

}  // namespace quadrat::semantic
