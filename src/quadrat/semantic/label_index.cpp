#include "quadrat/semantic/label_index.h"

#include <algorithm>
#include <mutex>

namespace quadrat::semantic {
namespace {

struct LatestLabelIndex {
  std::mutex mutex;
  std::weak_ptr<const SearchIndex> rows;
  std::pair<std::int64_t, std::int64_t> labeller_and_last_layout;
  std::shared_ptr<const LabelIndex> index;
};

LabelIndex read_index(const Snapshot& snapshot, const StoredLabeller& labeller,
                      const Monitor& monitor) {
  const std::size_t classes = labeller->classes.size();
  LabelIndex index{.shares = labeling::ShareTable(classes)};
  catalog::Rows rows = snapshot.database().query(
      "SELECT files.id, frame, columns, rows, labels FROM files CROSS JOIN layouts USING (content) "
      "WHERE +labeller = ? ORDER BY path, frame",
      {labeller.id});
  while (rows.next()) {
    monitor.check();
    const auto row = snapshot.index->find({rows.integer(0), static_cast<int>(rows.integer(1)), -1});
    const std::span<const std::byte> bytes = rows.blob(4);
    const std::span labels(reinterpret_cast<const Label*>(bytes.data()), bytes.size());
    const std::vector<float> shares =
        labeling::shares_of(labels.first(labels.size() / labeling::Layout::kRanks), classes);
    if (!row || std::ranges::max(shares) == 0) continue;
    index.entries.push_back({*row, static_cast<int>(rows.integer(2)),
                             static_cast<int>(rows.integer(3)), index.labels.size()});
    index.labels.insert(index.labels.end(), labels.begin(), labels.end());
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
