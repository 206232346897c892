#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "quadrat/search/query.h"
#include "records/moments.h"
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

struct FileFacts {
  std::string path;
  std::int64_t date = 0;
  std::int64_t content = 0;
  std::string hash;
  MediaInfo info;
  std::vector<Frame> frames;  // times only; empty unless it is a video

  // As quadrat::frames_at.
  std::pair<int, int> frames_at(const Address& address) const;

  // The first and the last key frame of the shot that has this one.
  std::pair<int, int> shot_of(int frame) const;
};

// Says what the rows of an index are. The facts come from a catalogue, or from shards.
class Items {
 public:
  explicit Items(std::shared_ptr<const SearchIndex> index) : index_(std::move(index)) {}
  virtual ~Items() = default;

  const SearchIndex& index() const { return *index_; }

  const FileFacts& facts(catalog::FileId file);
  virtual std::optional<catalog::FileId> find(const std::string& path) = 0;
  virtual Presence presence(catalog::FileId file) = 0;

  // The moments that are stored with a key frame, packed; none if it was indexed without.
  virtual std::optional<PackedMoments> moments(const Segment::Row& row) = 0;

  virtual Address address(const Segment::Row& row);
  std::optional<Bounds> bounds(const Segment::Row& row);
  Hit hit(const Candidate& candidate);

  // The rows that an address covers: a file's, a page's, a moment's, a stretch's, and those of them
  // that come within `margin` pixels of its region. None if the file is not in the index.
  std::vector<RowId> rows_at(const Address& address, int margin = 0);

  // By score if there is one, then by distance, then by address.
  bool ranks_before(const Candidate& a, const Candidate& b);
  void sort(std::span<Candidate> candidates);

  // Adds `more` to `ranking`, both in that order, and keeps the first `count`.
  void merge(std::vector<Candidate>& ranking, std::span<const Candidate> more, std::size_t count);

 private:
  virtual FileFacts read_facts(catalog::FileId file) = 0;
  TileGrid grid_of(const FileFacts& file, int frame) const;

  std::shared_ptr<const SearchIndex> index_;
  std::unordered_map<catalog::FileId, FileFacts> facts_;
};

// The hit for any part of a file, with no distance yet.
Hit hit_at(const Address& address, const FileFacts& file, int frame);

}  // namespace quadrat
