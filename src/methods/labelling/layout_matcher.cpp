#include "methods/labelling/layout_matcher.h"

#include <algorithm>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/labelling/layout_matcher.cpp"
#include <hwy/foreach_target.h>
// After foreach_target.h, which includes this file once for each instruction set.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::labelling::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Eq. 9 in sixteenths for a vector of cells, of which `load` reads one rank.
template <class Tag, class Load>
HWY_INLINE hn::Vec<Tag> cell_scores(Tag tag, const Label* query, const Label* stored,
                                    std::size_t cells, const Load& load) {
  const auto first = load(query);
  const auto second = load(query + cells);
  const auto third = load(query + 2 * cells);
  auto score = hn::Zero(tag);
  // The best stored label that the query holds decides, so better ranks overwrite worse ones.
  for (int rank = 2; rank >= 0; --rank) {
    const auto label = load(stored + rank * cells);
    const int weight = 4 >> rank;
    auto next = hn::IfThenElse(hn::Eq(label, third), hn::Set(tag, weight), score);
    next = hn::IfThenElse(hn::Eq(label, second), hn::Set(tag, 2 * weight), next);
    next = hn::IfThenElse(hn::Eq(label, first), hn::Set(tag, 4 * weight), next);
    score = hn::IfThenElse(hn::Eq(label, hn::Set(tag, kNoLabel)), score, next);
  }
  return score;
}

std::uint64_t s3_sixteenths(const Label* query, const Label* stored, std::size_t cells) {
  const hn::ScalableTag<Label> tag;
  const hn::Repartition<std::uint64_t, decltype(tag)> wide;
  const std::size_t lanes = hn::Lanes(tag);
  const auto whole = [&](const Label* from) HWY_ATTR { return hn::LoadU(tag, from); };
  auto sum = hn::Zero(wide);
  std::size_t i = 0;
  for (; i + lanes <= cells; i += lanes) {
    // Layouts lie one after another, but reading three ranks at once hides that from the processor.
    constexpr std::size_t kAhead = 3072;
    hwy::Prefetch(stored + kAhead + 3 * i);
    hwy::Prefetch(stored + kAhead + 3 * i + 64);
    sum = hn::Add(sum, hn::SumsOf8(cell_scores(tag, query + i, stored + i, cells, whole)));
  }
  auto rest = hn::Zero(tag);
  if (cells >= lanes) {  // the last whole vector again, without the cells already counted
    const std::size_t last = cells - lanes;
    rest = hn::IfThenZeroElse(hn::FirstN(tag, i - last),
                              cell_scores(tag, query + last, stored + last, cells, whole));
  } else {
    const auto part = [&](const Label* from) HWY_ATTR { return hn::LoadN(tag, from, cells); };
    rest = hn::IfThenElseZero(hn::FirstN(tag, cells), cell_scores(tag, query, stored, cells, part));
  }
  return hn::ReduceSum(wide, hn::Add(sum, hn::SumsOf8(rest)));
}

}  // namespace quadrat::labelling::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::labelling {

HWY_EXPORT(s3_sixteenths);

namespace {

// Cuts each of `cells` cells along one axis into parts no longer than those of the query.
struct Sampling {
  Sampling(int query_cells, int cells)
      : query_cells(query_cells), cells(cells), parts(std::min((query_cells - 1) / cells + 1, 8)) {}

  // The query's cell under the centre of a part.
  std::size_t source(int cell, int part) const {
    return (2 * (std::size_t{1} * cell * parts + part) + 1) * query_cells / (2ULL * cells * parts);
  }

  int query_cells;
  int cells;
  int parts;
};

Layout view_of(const Layout& query, const Sampling& across, const Sampling& down, int part) {
  Layout view(across.cells, down.cells);
  auto out = view.labels.begin();
  for (std::size_t rank = 0; rank < Layout::kRanks; ++rank) {
    for (int y = 0; y < view.rows; ++y) {
      const std::size_t start = down.source(y, part / across.parts) * query.columns;
      for (int x = 0; x < view.columns; ++x) {
        *out++ = query.at(start + across.source(x, part % across.parts), rank);
      }
    }
  }
  return view;
}

}  // namespace

const LayoutMatcher::Stretched& LayoutMatcher::stretched_to(int columns, int rows) {
  if (const auto found = by_size_.find({columns, rows}); found != by_size_.end()) {
    return found->second;
  }
  constexpr std::size_t kMostCachedCells = 1 << 24;
  if (cached_cells_ > kMostCachedCells) {
    by_size_.clear();
    cached_cells_ = 0;
  }
  const Sampling across(query_.columns, columns);
  const Sampling down(query_.rows, rows);
  Stretched& stretched = by_size_[{columns, rows}];
  for (int part = 0; part < across.parts * down.parts; ++part) {
    const Layout& view = stretched.views.emplace_back(view_of(query_, across, down, part));
    const auto firsts = std::span(view.labels).first(view.cells());
    stretched.cared_for += view.cells() - std::ranges::count(firsts, kNoLabel);
    cached_cells_ += view.cells();
  }
  return stretched;
}

float LayoutMatcher::similarity(int columns, int rows, std::span<const Label> labels) {
  if (labels.empty()) return 0;
  const Stretched& query = stretched_to(columns, rows);
  std::uint64_t sum = 0;
  for (const Layout& view : query.views) {
    sum += HWY_DYNAMIC_DISPATCH(s3_sixteenths)(view.labels.data(), labels.data(), view.cells());
  }
  return sum == 0 ? 0 : static_cast<float>(static_cast<double>(sum) / (16.0 * query.cared_for));
}

}  // namespace quadrat::labelling
#endif
