#pragma once

#include <unordered_map>
#include <vector>

#include "quadrat/search/query.h"
#include "storage/index/snapshot.h"

namespace quadrat {

// A row on its way to becoming a hit.
struct Candidate {
  RowId row;
  double dist2 = 0;
  std::optional<double> score;

  // The key frames that it stands for, if more than its own.
  std::optional<std::pair<int, int>> first_and_last_frame;

  // The moment of its stretch that matches, if that is not the key frame.
  std::optional<double> time;
};

// Says what the rows of a snapshot are, asking the catalogue once for each file.
class Items {
 public:
  struct FileFacts {
    catalog::File file;
    catalog::Content content;
    std::vector<Frame> frames;  // times only; empty for a picture

    // The first and the last key frame of the shot that has this one.
    std::pair<int, int> shot_of(int frame) const;
  };

  explicit Items(const Snapshot& snapshot) : snapshot_(snapshot) {}

  const Snapshot& snapshot() const { return snapshot_; }
  const SearchIndex& index() const { return *snapshot_.index; }

  const FileFacts& facts(catalog::FileId file);
  Address address(const Segment::Row& row);
  std::optional<Bounds> bounds(const Segment::Row& row);
  Hit hit(const Candidate& candidate);

  // The rows that an address covers: a file's, a moment's, a stretch's, and those of them that
  // come within `margin` pixels of its region. None if the file is not in the index.
  std::vector<RowId> rows_at(const Address& address, int margin = 0);

  // By score if there is one, then by distance, then by address.
  bool ranks_before(const Candidate& a, const Candidate& b);

 private:
  const Snapshot& snapshot_;
  std::unordered_map<catalog::FileId, FileFacts> facts_;
};

}  // namespace quadrat
