#pragma once

#include "operations/ranking/nearest.h"
#include "operations/ranking/scope.h"

namespace quadrat {

// The squared distance of single rows: from one aim, from the wanted labels, or the sum of both.
class RowDistance {
 public:
  // All must outlive this. `aim` may be empty, or `labels` null.
  RowDistance(const Scope& scope, const NearestSearch& search, std::span<const Probe> aim,
              LabelDistance* labels, double label_weight)
      : scope_(scope), search_(search), aim_(aim), labels_(labels), label_weight_(label_weight) {}

  const Scope& scope() const { return scope_; }
  bool has_aim() const { return !aim_.empty(); }
  const Probe& probe_for(RowId row) const;

  double of(RowId row) const;

  // The same, if the row's vector were `dist2` away under its probe.
  double of(RowId row, double dist2) const;

  // The labels' part of it.
  double of_labels(RowId row) const {
    return labels_ != nullptr ? label_weight_ * labels_->of(row) : 0;
  }

  // The selected rows, exactly and nearest first.
  std::vector<Candidate> nearest(const Limits& limits, Pass& pass) const;

 private:
  std::vector<Candidate> nearest_to_aim(const Limits& limits, Pass& pass) const;

  const Scope& scope_;
  const NearestSearch& search_;
  std::span<const Probe> aim_;
  LabelDistance* labels_;
  double label_weight_;
};

}  // namespace quadrat
