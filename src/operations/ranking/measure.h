#pragma once

// How far a row is from a query. That depends only on the row's file and on these values, so shards
// that are given them rank their rows as one collection would.

#include <span>
#include <vector>

#include "methods/feedback/rank_map.h"
#include "operations/ranking/items.h"
#include "operations/ranking/selection.h"

namespace quadrat {

// The distance for the rows that have just these analyses.
struct Probe {
  ExtractorSet analyses = 0;
  std::vector<float> point;
  knn::Metric metric;

  // Gives a row that lacks an analysis the place that its other analyses earn among the rows that
  // have them all.
  feedback::RankMap to_complete;
};

// One thing to be near. The probe with the most analyses comes first.
using Aim = std::vector<Probe>;

// The name of the labels' part of a distance, in weights and explanations.
inline constexpr const char* kLabelsFeature = "labels";

struct Measure {
  std::vector<Aim> aims;      // none for labels alone; a clip has one for each key frame
  double label_weight = 1;    // multiplies the labels' squared distance, which is added
  bool finds_moments = true;  // else a stretch of video is stood for by its key frame

  bool is_clip() const { return aims.size() > 1; }
};

// How far the labels of a row's frame are from those wanted: squared, and at most 1.
class LabelDistance {
 public:
  virtual ~LabelDistance() = default;

  virtual double of(RowId row) = 0;

  // Up to `count` selected rows, nearest first.
  virtual std::vector<Candidate> nearest(std::size_t count, const Selection& selection) = 0;
};

}  // namespace quadrat
