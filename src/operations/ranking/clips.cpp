#include "operations/ranking/clips.h"

#include <algorithm>

#include "operations/ranking/threshold.h"

namespace quadrat {
namespace {

// Two squared distances within this ratio match about equally well.
constexpr double kAlike = 2;

// The file must have a selected row.
Candidate best_in(const FileRows& file, const MomentSearch& part) {
  Candidate best{.dist2 = HUGE_VAL};
  for (std::uint32_t i = 0; i < file.size(); ++i) {
    if (!part.distance().scope().selection().allows(file[i])) continue;
    const Candidate* moment = part.best_of(file[i]);
    const Candidate own =
        moment != nullptr ? *moment : Candidate{file[i], part.distance().of(file[i])};
    if (own.dist2 < best.dist2) best = own;
  }
  return best;
}

Candidate match_file(const SearchIndex& index, const FileRows& file,
                     std::span<const MomentSearch> parts) {
  std::vector<Candidate> matches;
  matches.reserve(parts.size());
  for (const MomentSearch& part : parts) matches.push_back(best_in(file, part));

  Candidate whole = std::ranges::min(matches, {}, &Candidate::dist2);
  whole.dist2 = 0;
  for (const Candidate& match : matches) whole.dist2 += match.dist2 / matches.size();
  int first = index.row(whole.row).frame;
  int last = first;
  for (const Candidate& match : matches) {
    if (match.dist2 > kAlike * whole.dist2) continue;
    first = std::min(first, index.row(match.row).frame);
    last = std::max(last, index.row(match.row).frame);
  }
  whole.first_and_last_frame = {first, last};
  return whole;
}

}  // namespace

std::vector<Candidate> nearest_to_clip(std::span<MomentSearch> parts, const Limits& limits,
                                       std::size_t& depth, Pass& pass) {
  Items& items = parts.front().distance().scope().items();
  const SearchIndex& index = items.index();
  const auto file_of = [&](RowId row) { return *index.rows_of(index.row(row).file); };
  Sum sum{.key_of = [&](RowId row) { return file_of(row)[0]; },
          .measure = [&](RowId key) { return match_file(index, file_of(key), parts); }};
  for (MomentSearch& part : parts) {
    sum.terms.push_back({1.0 / parts.size(), [&](std::size_t count) {
                           depth = std::max(depth, count);
                           return part.nearest({count}, pass);
                         }});
  }
  return nearest_by_sum(sum, limits, items);
}

}  // namespace quadrat
