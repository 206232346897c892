#include "operations/query/label_index.h"

#include <algorithm>
#include <map>
#include <mutex>

#include "quadrat/semantic/label.h"
#include "storage/catalog/layouts.h"
#include "storage/catalog/selecting.h"

namespace quadrat::semantic {
namespace {

using labelling::Label;
using labelling::Layout;

// Labels that the catalogue lacks, by content and then frame.
using Unstored = std::map<catalog::ContentId, std::vector<Layout>>;

struct LatestLabels {
  struct OfLevel {
    std::weak_ptr<const SearchIndex> rows;
    std::int64_t last_layout = 0;
    std::shared_ptr<const LabelIndex> index;
  };

  std::mutex mutex;
  std::int64_t labeller = 0;
  std::map<Level, OfLevel> by_level;
  Unstored unstored;
};

// One reading of the labels of a snapshot.
class Builder {
 public:
  Builder(const Snapshot& snapshot, std::size_t classes)
      : snapshot_(snapshot), classes_(classes), index_{.shares = labelling::ShareTable(classes)} {
    for (const catalog::FileKey& file : catalog::searchable_files(snapshot.database())) add(file);
    std::ranges::sort(slots_, {}, &Slot::frame);
  }

  // Reads the layouts as they lie in the catalogue, which is far quicker than in order of address.
  void read_stored(std::int64_t labeller, const Monitor& monitor) {
    catalog::for_each_layout(snapshot_.database(), labeller,
                             [&](catalog::ContentId content, int frame, int columns, int rows,
                                 std::span<const Label> labels) {
                               monitor.check();
                               fill({content, frame}, columns, rows, labels);
                             });
  }

  // Labels the files that are left, unless `known` has them, and leaves it with just those.
  void label_the_rest(Collection& collection, const StoredLabeller& labeller, Unstored& known,
                      const Monitor& monitor) {
    std::map<catalog::ContentId, catalog::FileId> left;
    for (const Slot& slot : slots_) {
      if (slot.is_filled) continue;
      const RowId row = index_.entries[slot.entry].index_rows.first;
      left.emplace(slot.frame.first, snapshot_.index->row(row).file);
    }
    std::erase_if(known, [&](const auto& entry) { return !left.contains(entry.first); });

    std::vector<catalog::ContentId> contents;
    std::vector<std::filesystem::path> paths;
    for (const auto [content, file] : left) {
      if (known.contains(content)) continue;
      contents.push_back(content);
      paths.emplace_back(catalog::find_file(snapshot_.database(), file).value().path);
    }
    auto content = contents.begin();
    const auto keep = [&](const LabelledFile& file) {
      if (file.failure.empty()) {
        known[*content] = file.layouts;
      } else {
        ++index_.failures;
        index_.failure = fmt::format("{}: {}", file.outline.path.string(), file.failure);
      }
      ++content;
    };
    if (!paths.empty()) peek_labels(collection, labeller, paths, monitor, keep);

    index_.unstored = known.size();
    for (const auto& [id, layouts] : known) {
      for (int frame = 0; frame < std::ssize(layouts); ++frame) {
        fill({id, frame}, layouts[frame].columns, layouts[frame].rows, layouts[frame].labels);
      }
    }
  }

  LabelIndex finish() && {
    index_.by_part.resize(snapshot_.index->parts.size());
    for (const LabelIndex::Entry& entry : std::exchange(index_.entries, {})) {
      const std::vector<float> shares =
          labelling::shares_of(entry.labels.first(entry.labels.size() / Layout::kRanks), classes_);
      if (std::ranges::max(shares) == 0) {
        index_.unlabelled.push_back(entry.index_rows);
        continue;
      }
      index_.by_part[entry.index_rows.first.part].push_back(index_.entries.size());
      index_.entries.push_back(entry);
      index_.shares.append(shares);
    }
    return std::move(index_);
  }

 private:
  using FrameKey = std::pair<catalog::ContentId, int>;

  // Where a frame's labels go. Copies of a file have a slot each.
  struct Slot {
    FrameKey frame;
    std::size_t entry = 0;
    bool is_filled = false;
  };

  void add(const catalog::FileKey& file) {
    const auto rows = snapshot_.index->rows_of(file.id);
    for (std::uint32_t i = 0; rows && i < rows->size(); ++i) {
      const FrameKey frame(file.content, snapshot_.index->row((*rows)[i]).frame);
      if (i == 0 || slots_.back().frame != frame) {
        slots_.push_back({frame, index_.entries.size()});
        index_.entries.push_back({{(*rows)[i]}});
      }
      ++index_.entries.back().index_rows.size;
    }
  }

  void fill(FrameKey frame, int columns, int rows, std::span<const Label> labels) {
    const auto slots = std::ranges::equal_range(slots_, frame, {}, &Slot::frame);
    if (slots.empty()) return;
    const std::span<const Label> kept = keep_labels(labels);
    for (Slot& slot : slots) {
      LabelIndex::Entry& entry = index_.entries[slot.entry];
      entry = {entry.index_rows, columns, rows, kept};
      slot.is_filled = true;
    }
  }

  // Growing one array would copy it, and fault its pages in, several times over.
  std::span<const Label> keep_labels(std::span<const Label> labels) {
    constexpr std::size_t kBlock = 1 << 20;
    if (index_.blocks.empty() || index_.blocks.back().size() + labels.size() > kBlock) {
      index_.blocks.emplace_back().reserve(std::max(kBlock, labels.size()));
    }
    std::vector<Label>& block = index_.blocks.back();
    block.insert(block.end(), labels.begin(), labels.end());
    return std::span(block).last(labels.size());
  }

  const Snapshot& snapshot_;
  std::size_t classes_;
  LabelIndex index_;
  std::vector<Slot> slots_;  // in order of frame
};

}  // namespace

std::size_t LabelIndex::entry_of(RowId row) const {
  const auto first_row = [&](std::uint32_t entry) { return entries[entry].index_rows.first.row; };
  return *std::prev(std::ranges::upper_bound(by_part[row.part], row.row, {}, first_row));
}

std::shared_ptr<const LabelIndex> label_index(Collection& collection, const Snapshot& snapshot,
                                              const StoredLabeller& labeller,
                                              const Monitor& monitor) {
  auto& latest = collection.cache<LatestLabels>();
  const std::scoped_lock lock(latest.mutex);
  if (std::exchange(latest.labeller, labeller.id) != labeller.id) {
    latest.by_level.clear();
    latest.unstored.clear();
  }
  auto& [rows, last_layout, index] = latest.by_level[snapshot.index->format.level()];
  const std::int64_t now = catalog::last_layout(snapshot.database());
  if (rows.lock() == snapshot.index && last_layout == now) return index;

  Builder builder(snapshot, labeller.classes().size());
  builder.read_stored(labeller.id, monitor);
  builder.label_the_rest(collection, labeller, latest.unstored, monitor);
  index = std::make_shared<LabelIndex>(std::move(builder).finish());
  rows = snapshot.index;
  last_layout = now;
  return index;
}

}  // namespace quadrat::semantic
