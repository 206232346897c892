#pragma once

#include "operations/ranking/moments.h"

namespace quadrat {

// The exact order of a scope's rows under a measure, from which shortlists are cut.
class Ranking {
 public:
  // All must outlive this. Of the query, it uses k and the layers. `labels` may be null.
  Ranking(Scope& scope, const NearestSearch& search, const Measure& measure, LabelDistance* labels,
          const Query& query);

  const Scope& scope() const { return scope_; }

  // Those of each aim; one that has only the labels if there is no aim.
  std::span<const MomentSearch> parts() const { return parts_; }
  const RowDistance& distance() const { return parts_.front().distance(); }

  // For a query with `keep` or `within`: confines the scope to the rows that pass, which are the
  // intermediate result of the layered query (Guldogan et al., §II).
  void keep_survivors(Pass& pass);
  std::vector<Address> survivors() const;

  // The first `count` rows, or files for a clip. The work done is added to `pass`.
  std::vector<Candidate> shortlist(std::size_t count, Pass& pass);

  // The last shortlist depends on this many nearest rows of each part, the key frames around them,
  // and no others.
  std::size_t depth() const { return depth_; }

  const std::vector<RowId>& last_rows() const { return last_rows_; }  // of the last shortlist

  // As quadrat::fold, where hits are stretches of video that match one aim.
  std::optional<Candidate> fold(const Candidate& candidate,
                                std::span<const Candidate> earlier) const;

 private:
  Limits limits(std::size_t count) const;

  Scope& scope_;
  const Measure& measure_;
  const Query& query_;
  std::vector<MomentSearch> parts_;
  std::vector<Candidate> survivors_;
  std::vector<RowId> last_rows_;
  std::size_t depth_ = 0;
};

}  // namespace quadrat
