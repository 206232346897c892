#pragma once

#include <vector>

#include "methods/feedback/feedback.h"
#include "operations/ranking/analyses.h"
#include "quadrat/search/query.h"

namespace quadrat {

// A query's examples as rows for a learner. A clip has a row for each key frame, and shares its
// relevance among them.
class Marks {
 public:
  // Takes the examples that have any of these analyses, and warns of the others. What an example
  // lacks of them is filled in with the likes' mean, so that it teaches nothing there.
  Marks(std::span<const Example> examples, ExtractorSet analyses, const RowFormat& format,
        const Monitor& monitor);
  Marks(const Marks&) = delete;
  Marks& operator=(const Marks&) = delete;

  std::span<const feedback::Mark> all() const { return marks_; }
  std::size_t examples() const { return rows_.size(); }

 private:
  std::vector<std::vector<float>> rows_;  // of each example; the marks point into them
  std::vector<feedback::Mark> marks_;
};

}  // namespace quadrat
