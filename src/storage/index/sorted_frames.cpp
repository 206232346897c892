#include "storage/index/sorted_frames.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <bitset>

#include "base/parallel.h"
#include "base/text.h"
#include "methods/labelling/classes.h"
#include "methods/sorting/sorter_file.h"
#include "storage/catalog/labellers.h"
#include "storage/index/picture_vectors.h"

namespace quadrat {
namespace {

using sorting::kNoLabel;
using Labels = std::bitset<kNoLabel + 1>;

struct SortedFrame {
  Segment::Row row;
  sorting::Verdict verdict;
};

// Each round of feedback, and each page of a list, asks again.
struct LatestSorting {
  std::mutex mutex;
  std::weak_ptr<const SearchIndex> index;
  catalog::LabellerId sorter = 0;
  std::vector<SortedFrame> frames;  // ascending
};

std::vector<SortedFrame> sort_frames(const Snapshot& snapshot, const catalog::LabellerEntry& entry,
                                     int threads) {
  constexpr std::size_t kBatch = 256;
  const sorting::Sorter sorter = sorting::decode(
      catalog::read_labeller_file(snapshot.database(), entry.id).value(), entry.name);
  require_vectors_for(sorter, snapshot.index->format);
  const PictureVectors vectors(snapshot, sorter.extractor.id);
  const std::span<const RowId> rows = vectors.rows();
  std::vector<SortedFrame> frames(rows.size());
  parallel_for((rows.size() + kBatch - 1) / kBatch, threads, [&](std::size_t batch) {
    const std::size_t first = batch * kBatch;
    const auto some = rows.subspan(first, std::min(kBatch, rows.size() - first));
    const sorting::Matrix chances = sorter.chances(vectors.read(some));
    for (std::size_t i = 0; i < some.size(); ++i) {
      frames[first + i] = {snapshot.index->row(some[i]), sorting::Verdict::of(chances[i])};
    }
  });
  std::ranges::sort(frames, {}, &SortedFrame::row);
  return frames;
}

// The sorter's classes go by the names that the collection gives them now.
Labels labels_named(catalog::Database& database, catalog::LabellerId sorter,
                    const std::vector<std::string>& wanted) {
  const std::vector<catalog::StoredClass> all = catalog::read_classes(database);
  std::vector<catalog::TileClass> classes;
  for (const catalog::ClassId id : catalog::classes_of_labeller(database, sorter)) {
    classes.push_back(*std::ranges::find(all, id, &catalog::TileClass::id));
  }
  labelling::name_apart(classes);
  std::vector<std::string> names;
  std::ranges::transform(classes, std::back_inserter(names), &catalog::TileClass::name);
  Labels labels;
  for (const std::string& name : wanted) {
    Labels own;
    for (std::size_t c = 0; c < names.size(); ++c) own[c] = labelling::is_same_name(names[c], name);
    own[kNoLabel] = labelling::is_same_name(name, "none");  // also beside a class of that name
    if (own.none()) {
      throw UsageError(About("class"), "the sorter has no class '{}'; it has: {}, and none",
                       as_printable(name), fmt::join(names, ", "));
    }
    labels |= own;
  }
  return wanted.empty() ? ~labels : labels;
}

}  // namespace

std::vector<Segment::Row> frames_passing(Collection& collection, const Filter& filter) {
  const Snapshot snapshot = take_snapshot(collection, Level::frames, {});
  const auto sorter = catalog::current_labeller(snapshot.database(), LabellerKind::pictures);
  if (!sorter) {
    throw Error("pictures have no class yet; `quadrat train --folders DIR` teaches a sorter");
  }
  const Labels labels = labels_named(snapshot.database(), sorter->id, filter.classes);

  auto& latest = collection.cache<LatestSorting>();
  const std::scoped_lock lock(latest.mutex);
  if (latest.index.lock() != snapshot.index || latest.sorter != sorter->id) {
    latest.frames = sort_frames(snapshot, *sorter, collection.threads());
    latest.index = snapshot.index;
    latest.sorter = sorter->id;
  }
  std::vector<Segment::Row> passing;
  for (const auto& [row, verdict] : latest.frames) {
    if (labels[verdict.label] && verdict.confidence >= filter.confidence.value_or(0)) {
      passing.push_back(row);
    }
  }
  return passing;
}

}  // namespace quadrat
