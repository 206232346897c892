#pragma once

// Some rows of a collection, with all that ranking and folding need to know of them.

#include <map>

#include "operations/ranking/measure.h"
#include "operations/ranking/scope.h"

namespace quadrat {

struct FileExcerpt {
  FileFacts facts;
  Presence presence = Presence::here;
  ExtractorSet missing = 0;
  std::map<int, PackedMoments> moments;  // by key frame, where they may be wanted

  // One of each for every row, in order.
  std::vector<Segment::Row> rows;
  std::vector<std::uint8_t> selected;
  std::vector<double> label_distances;
  std::vector<float> vectors;  // of a shard without the model, shorter than the others
};

// These rows, with the same cells of their files' other frames, and with the moments of the rows
// in `opened`. `labels` may be null.
std::vector<FileExcerpt> excerpts_of(const std::set<RowId>& rows, const std::set<RowId>& opened,
                                     const Scope& scope, LabelDistance* labels);

// The excerpts of several shards, as one index in memory.
class Excerpts : public Items, public LabelDistance {
 public:
  // The files are in order of path.
  Excerpts(const RowFormat& format, std::vector<FileExcerpt> files);

  Selection selection() const;

  std::optional<catalog::FileId> find(const std::string& path) override;
  Presence presence(catalog::FileId file) override { return files_[file].presence; }
  std::optional<PackedMoments> moments(const Segment::Row& row) override;

  double of(RowId row) override { return label_distances_[row.row]; }
  std::vector<Candidate> nearest(std::size_t count, const Selection& selection) override;

 private:
  FileFacts read_facts(catalog::FileId file) override { return files_[file].facts; }

  std::vector<FileExcerpt> files_;  // a file's id is its position
  std::vector<double> label_distances_;
};

}  // namespace quadrat
