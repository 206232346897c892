#pragma once

// Ranks frames by where their classes lie: Newsam et al., section 2.4.

#include <map>
#include <span>
#include <utility>
#include <vector>

#include "quadrat/labelling/labels.h"

namespace quadrat::labelling {

// Compares one query with many layouts by S3 (Eq. 9), divided by the number of the query's cells
// that are not "don't care": 1 when all first labels agree, 0 when no labels do. The query is
// stretched over a layout of another size. Not for use by two threads at once.
class LayoutMatcher {
 public:
  explicit LayoutMatcher(Layout query) : query_(std::move(query)) {}

  // `labels` as in Layout.
  float similarity(int columns, int rows, std::span<const Label> labels);

 private:
  // The query as seen from the cells of one size of layout: from their centres, or from several
  // points in each where the query is finer.
  struct Stretched {
    std::vector<Layout> views;
    std::size_t cared_for = 0;
  };

  const Stretched& stretched_to(int columns, int rows);

  Layout query_;
  std::map<std::pair<int, int>, Stretched> by_size_;
  std::size_t cached_cells_ = 0;
};

}  // namespace quadrat::labelling
