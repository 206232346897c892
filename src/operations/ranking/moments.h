#pragma once

// Finding the moment: looking between the key frames of the videos that come nearest to a query.

#include <map>

#include "operations/ranking/row_distance.h"

namespace quadrat {

// How many of the nearest rows say where to look. Being fixed, it keeps the first hits the same
// however many are asked for.
inline constexpr std::size_t kLeads = 20;

// The key frames whose stretches are worth looking into: those in the shots of the first kLeads
// rows of `ranking`, since before a fixed camera the nearest key frame is often another visit than
// the right one. No more than a thousand, chosen nearest first, in order of row.
std::vector<RowId> stretches_near(const RowDistance& distance, std::span<const Candidate> ranking);

// A ranking in which a stretch of video is stood for by one of its moments, if that is clearly
// nearer than its key frame.
class MomentSearch {
 public:
  // Unless `is_wanted`, the rows are ranked as they are.
  MomentSearch(const RowDistance& distance, bool is_wanted);

  const RowDistance& distance() const { return distance_; }

  // As RowDistance::nearest. The first call decides which stretches are looked into.
  std::vector<Candidate> nearest(const Limits& limits, Pass& pass);

  // The row at its best; null unless its moments have been compared.
  const Candidate* best_of(RowId row) const;

 private:
  void look_into(std::span<const Candidate> ranking);
  Candidate compare(RowId row, const PackedMoments& packed) const;

  RowDistance distance_;
  std::optional<RowFormat::Place> place_;  // of the picture vector in a row; none if not wanted
  bool has_looked_ = false;
  std::map<RowId, Candidate> best_;
};

}  // namespace quadrat
