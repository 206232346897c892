#include "operations/sorters/described_files.h"
#include "quadrat/semantic/sort.h"
#include "storage/index/picture_vectors.h"

namespace quadrat::semantic {

void sort_files(Collection& collection, const StoredLabeller& sorter,
                std::span<const std::filesystem::path> paths, const Monitor& monitor,
                const std::function<void(const SortedFile&)>& visit) {
  const sorting::Sorter& judge = *sorter.sorter;
  require_vectors_for(judge, RowFormat(collection.settings().extract, Level::frames));
  const auto sort_batch = [&](std::vector<DescribedFile> batch) {
    sorting::Matrix vectors(0, judge.spread.centre.size());
    for (const DescribedFile& file : batch) {
      for (std::size_t i = 0; i < file.vectors.rows; ++i) vectors.append(file.vectors[i]);
    }
    const sorting::Matrix chances = judge.chances(vectors);
    for (std::size_t row = 0; DescribedFile& file : batch) {
      SortedFile sorted{.outline = std::move(file.outline), .failure = std::move(file.failure)};
      for (; sorted.frames.size() < file.vectors.rows; ++row) {
        const auto [label, confidence] = sorting::Verdict::of(chances[row]);
        sorted.frames.push_back(
            {label, confidence, {chances[row].begin(), chances[row].end() - 1}});
      }
      visit(sorted);
    }
  };
  describe_files(collection, judge.extractor, paths, monitor, sort_batch);
}

}  // namespace quadrat::semantic
