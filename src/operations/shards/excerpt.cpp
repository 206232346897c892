#include "operations/shards/excerpt.h"

#include <algorithm>

namespace quadrat {
namespace {

// Folding looks at the same cell of the key frames around a hit, and a clip at all of a file.
std::set<RowId> with_other_frames(const std::set<RowId>& rows, Items& items) {
  std::set<std::pair<catalog::FileId, int>> cells;
  for (const RowId row : rows)
    cells.emplace(items.index().row(row).file, items.index().row(row).cell);
  std::set<RowId> all;
  for (const auto [file, cell] : cells) {
    const auto [first, end] = items.facts(file).frames_at({});
    for (int frame = first; frame < end; ++frame) {
      if (const auto row = items.index().find({file, frame, cell})) all.insert(*row);
    }
  }
  return all;
}

std::shared_ptr<const SearchIndex> index_of(const RowFormat& format,
                                            std::span<const FileExcerpt> files) {
  std::vector<Segment::FileEntry> entries;
  std::vector<Segment::Row> rows;
  std::vector<float> vectors;
  for (const FileExcerpt& file : files) {
    const auto id = std::ssize(entries);
    entries.push_back({id, static_cast<std::uint32_t>(rows.size()),
                       static_cast<std::uint32_t>(file.rows.size()), file.missing});
    const std::size_t dim = file.vectors.size() / file.rows.size();
    for (std::size_t i = 0; i < file.rows.size(); ++i) {
      rows.push_back({id, file.rows[i].frame, file.rows[i].cell});
      vectors.insert(vectors.end(), file.vectors.begin() + i * dim,
                     file.vectors.begin() + (i + 1) * dim);
      vectors.resize(rows.size() * format.dim());
    }
  }
  auto segment = std::make_shared<Segment>(std::move(entries), std::move(rows), std::move(vectors));
  return std::make_shared<SearchIndex>(SearchIndex{format, {{std::move(segment)}}});
}

}  // namespace

std::vector<FileExcerpt> excerpts_of(const std::set<RowId>& rows, const std::set<RowId>& opened,
                                     const Scope& scope, LabelDistance* labels) {
  Items& items = scope.items();
  const SearchIndex& index = items.index();
  std::vector<FileExcerpt> files;
  for (const RowId id : with_other_frames(rows, items)) {
    const Segment::Row& row = index.row(id);
    if (files.empty() || files.back().rows.back().file != row.file) {
      files.push_back({items.facts(row.file), items.presence(row.file), missing_from(index, id)});
    }
    FileExcerpt& file = files.back();
    const bool is_selected = scope.selection().allows(id);
    file.rows.push_back(row);
    file.selected.push_back(is_selected);
    file.label_distances.push_back(is_selected && labels != nullptr ? labels->of(id) : 0);
    file.vectors.insert(file.vectors.end(), index.vector(id).begin(), index.vector(id).end());
    if (!opened.contains(id)) continue;
    if (auto moments = items.moments(row)) file.moments[row.frame] = std::move(*moments);
  }
  return files;
}

Excerpts::Excerpts(const RowFormat& format, std::vector<FileExcerpt> files)
    : Items(index_of(format, files)), files_(std::move(files)) {
  for (const FileExcerpt& file : files_) {
    std::ranges::copy(file.label_distances, std::back_inserter(label_distances_));
  }
}

Selection Excerpts::selection() const {
  Selection selection(index());
  RowId row;
  for (const FileExcerpt& file : files_) {
    for (const bool is_selected : file.selected) {
      if (!is_selected) selection.drop(RowRun{row, 1});
      ++row.row;
    }
  }
  return selection;
}

std::optional<catalog::FileId> Excerpts::find(const std::string& path) {
  const auto path_of = [](const FileExcerpt& file) -> const auto& { return file.facts.path; };
  const auto found = std::ranges::lower_bound(files_, path, {}, path_of);
  if (found == files_.end() || found->facts.path != path) return std::nullopt;
  return found - files_.begin();
}

std::optional<PackedMoments> Excerpts::moments(const Segment::Row& row) {
  const auto& moments = files_[row.file].moments;
  const auto found = moments.find(row.frame);
  return found != moments.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<Candidate> Excerpts::nearest(std::size_t count, const Selection& selection) {
  std::vector<Candidate> rows;
  for (RowId row; row.row < label_distances_.size(); ++row.row) {
    if (selection.allows(row)) rows.push_back({row, of(row)});
  }
  sort(rows);
  rows.resize(std::min(rows.size(), count));
  return rows;
}

}  // namespace quadrat
