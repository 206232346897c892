#include "operations/ranking/folding.h"

#include <algorithm>
#include <cmath>

namespace quadrat {
namespace {

// How many times the hit's distance still counts as a match, and how many seconds away.
struct Tolerance {
  double ratio;
  double seconds;
};
constexpr Tolerance kTravelling{2, 15};
constexpr Tolerance kRecurring{3, 150};
constexpr double kMomentRatio = 1.5;  // likewise, between the best moments of two stretches

constexpr int kMostFramesEachSide = 25;

struct Neighbour {
  int frame = 0;
  double seconds_away = 0;
  RowId row;
};

// The run of rows around `own`, itself included, that show the same cell of the same shot.
std::vector<Neighbour> neighbours_of(const Segment::Row& own, Items& items) {
  const FileFacts& video = items.facts(own.file);
  const double time = video.frames.at(own.frame).time;
  const auto [shot_first, shot_last] = video.shot_of(own.frame);
  const int first = std::max(own.frame - kMostFramesEachSide, shot_first);
  const int last = std::min(own.frame + kMostFramesEachSide, shot_last);
  std::vector<Neighbour> neighbours;
  for (int frame = first; frame <= last; ++frame) {
    const double when = video.frames[frame].time;
    if (std::abs(when - time) > kRecurring.seconds) continue;
    if (const auto row = items.index().find({own.file, frame, own.cell})) {
      neighbours.push_back({frame, std::abs(when - time), *row});
    }
  }
  return neighbours;
}

// On a journey, the key frame most like any other is the one next to it.
bool view_recurs(std::span<const Neighbour> neighbours, const SearchIndex& index) {
  const auto plain = knn::Metric::identity(index.format.dim());
  std::size_t echoes = 0;
  for (const Neighbour& one : neighbours) {
    const auto distance = [&](const Neighbour& other) {
      if (other.frame == one.frame) return HUGE_VAL;
      return plain.squared_distance(index.vector(one.row), index.vector(other.row));
    };
    echoes += std::abs(std::ranges::min(neighbours, {}, distance).frame - one.frame) > 1;
  }
  return 3 * echoes >= neighbours.size();
}

// The unbroken run of `matches` around `own`.
std::pair<int, int> run_of(std::span<const int> matches, int own) {
  int first = own;
  int last = own;
  while (std::ranges::binary_search(matches, first - 1)) --first;
  while (std::ranges::binary_search(matches, last + 1)) ++last;
  return {first, last};
}

// All the matches and `margin` more on each side, as far as `open` reaches without a break.
std::pair<int, int> span_of(std::span<const int> matches, int own, int margin,
                            std::span<const Neighbour> open) {
  std::vector<int> spanned;
  for (const Neighbour& other : open) {
    if (other.frame >= matches.front() - margin && other.frame <= matches.back() + margin) {
      spanned.push_back(other.frame);
    }
  }
  return run_of(spanned, own);
}

}  // namespace

std::optional<Candidate> fold(Candidate candidate, std::span<const Candidate> earlier,
                              const MomentSearch& moments) {
  const RowDistance& distance = moments.distance();
  const Selection& selection = distance.scope().selection();
  Items& items = distance.scope().items();
  const SearchIndex& index = items.index();
  const Segment::Row& own = index.row(candidate.row);
  const std::vector<Frame>& frames = items.facts(own.file).frames;
  if (frames.size() < 2) return candidate;

  int lowest = 0;
  int highest = static_cast<int>(frames.size()) - 1;
  for (const Candidate& hit : earlier) {
    if (index.row(hit.row).cell != own.cell) continue;
    const auto [first, last] = hit.first_and_last_frame.value();
    if (own.frame >= first && own.frame <= last) return std::nullopt;
    if (last < own.frame) lowest = std::max(lowest, last + 1);
    if (first > own.frame) highest = std::min(highest, first - 1);
  }

  std::vector<Neighbour> neighbours = neighbours_of(own, items);
  const bool recurs = own.cell < 0 && view_recurs(neighbours, index);
  const Tolerance tolerance = recurs ? kRecurring : kTravelling;
  std::erase_if(neighbours, [&](const Neighbour& other) {
    return other.frame < lowest || other.frame > highest || !selection.allows(other.row) ||
           other.seconds_away > tolerance.seconds;
  });

  // Where a view recurs, key frames say little of their stretches, and moments are asked instead.
  // Failing those, the view is taken to be the background of the stretches beside a match too.
  const Candidate* own_best = moments.best_of(candidate.row);
  const bool by_key_frames = !recurs || own_best == nullptr;
  const double limit = tolerance.ratio * tolerance.ratio * distance.of(candidate.row);
  const auto is_match = [&](RowId row) {
    const Candidate* best = own_best != nullptr ? moments.best_of(row) : nullptr;
    return (best != nullptr && best->dist2 <= kMomentRatio * kMomentRatio * own_best->dist2) ||
           (by_key_frames && distance.of(row) <= limit);
  };
  std::vector<int> matches;
  for (const Neighbour& other : neighbours) {
    if (other.frame == own.frame || is_match(other.row)) matches.push_back(other.frame);
  }

  candidate.first_and_last_frame =
      recurs && matches.size() > 1 ? span_of(matches, own.frame, by_key_frames ? 1 : 0, neighbours)
                                   : run_of(matches, own.frame);
  return candidate;
}

}  // namespace quadrat
