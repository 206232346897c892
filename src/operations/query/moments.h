#pragma once

// Finding the moment: looking between the key frames of the videos that come nearest to a query.

#include <map>

#include "operations/query/nearest.h"

namespace quadrat {

// How many of the nearest rows say where to look. Being fixed, it keeps the first hits the same
// however many are asked for.
inline constexpr std::size_t kLeads = 20;

// The key frames whose stretches are worth looking into: those in the shots of the first kLeads
// rows of `ranking`, since before a fixed camera the nearest key frame is often another visit than
// the right one. No more than a thousand, chosen nearest first, in order of row.
std::vector<RowId> stretches_near(const NearestSearch& search, std::span<const Candidate> ranking);

// The moments that are stored with a row's key frame, packed; none if it was indexed without.
std::optional<PackedMoments> packed_moments(Items& items, RowId row);

// A search in which a stretch of video is stood for by one of its moments, if that is clearly
// nearer than its key frame.
class MomentSearch {
 public:
  // `search` must outlive this. Unless `is_wanted`, it is left to answer alone.
  MomentSearch(const NearestSearch& search, bool is_wanted);

  // As NearestSearch::run. The first call decides which stretches are looked into.
  std::vector<Candidate> run(std::size_t count, Pass& pass);

  // The row at its best; null unless its moments have been compared.
  const Candidate* best_of(RowId row) const;

  // All that run(count) has asked of the index.
  Probe probe(std::size_t count, ExtractorSet needed) const;

 private:
  void look_into(std::span<const Candidate> ranking);
  Candidate compare(RowId row, const PackedMoments& packed) const;

  const NearestSearch& search_;
  std::optional<RowFormat::Place> place_;  // of the picture vector in a row; none if not wanted
  bool has_looked_ = false;
  std::map<RowId, Candidate> best_;
};

}  // namespace quadrat
