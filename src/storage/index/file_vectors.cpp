#include "storage/index/file_vectors.h"

#include <algorithm>

#include "quadrat/base/error.h"

namespace quadrat {

FileVectors::FileVectors(catalog::Database& database, const RowFormat& format,
                         const catalog::File& file)
    : database_(database),
      format_(format),
      content_(file.content),
      missing_(format.missing_from(catalog::read_analyses(database, file.content))) {
  if (format.level() == Level::frames) {
    frames_ = catalog::read_frames(database, content_);
    for (int frame = 0; frame < std::ssize(frames_); ++frame) rows_.push_back({file.id, frame, -1});
    return;
  }
  runs_ = catalog::read_tile_cells(database, content_);
  std::erase_if(runs_, [&](const TileRun& run) { return !has(run.extractor); });
  for (const TileRun& run : runs_) {
    for (const auto cell : run.cells) {
      rows_.push_back({file.id, run.frame, static_cast<std::int32_t>(cell)});
    }
  }
  std::ranges::sort(rows_);
  rows_.erase(std::ranges::unique(rows_).begin(), rows_.end());
}

bool FileVectors::has(const std::string& extractor) const {
  const auto found = std::ranges::find(format_.extractors(), extractor, &Extractor::id);
  return found != format_.extractors().end() &&
         (missing_ >> (found - format_.extractors().begin()) & 1U) == 0;
}

void FileVectors::append(std::span<const Segment::Row> some, std::vector<float>& to) const {
  if (some.empty()) return;
  const std::size_t start = to.size();
  to.resize(start + some.size() * format_.dim());
  const auto fill = [&](const Segment::Row& row, const RowFormat::Place& place,
                        std::span<const float> values, std::size_t position) {
    const auto found = std::ranges::lower_bound(some, row);
    if (found == some.end() || *found != row) return;
    std::copy_n(&values[position * place.size], place.size,
                &to[start + (found - some.begin()) * format_.dim() + place.offset]);
  };
  const auto place_for = [&](const std::string& extractor, std::size_t values, std::size_t count) {
    const RowFormat::Place place = format_.place_of(extractor).value();
    if (values != count * place.size) {
      throw Error(About(database_.path()), "is damaged (a vector has the wrong length)");
    }
    return place;
  };

  const catalog::FileId file = some.front().file;
  for (int frame = some.front().frame; frame <= some.back().frame && !frames_.empty(); ++frame) {
    for (const auto& [extractor, values] : frames_[frame].vectors) {
      if (has(extractor))
        fill({file, frame, -1}, place_for(extractor, values.size(), 1), values, 0);
    }
  }
  for (const TileRun& run : runs_) {
    const auto row_at = [&](std::size_t i) {
      return Segment::Row{file, run.frame, static_cast<std::int32_t>(run.cells[i])};
    };
    if (row_at(run.cells.size() - 1) < some.front() || row_at(0) > some.back()) continue;
    const std::vector<float> values = catalog::read_tile_vectors(database_, content_, run);
    const RowFormat::Place place = place_for(run.extractor, values.size(), run.cells.size());
    for (std::size_t i = 0; i < run.cells.size(); ++i) fill(row_at(i), place, values, i);
  }
}

}  // namespace quadrat
