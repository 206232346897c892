#include "methods/landmarks/sighting.h"

#include <algorithm>
#include <functional>

#include "methods/landmarks/agreement.h"
#include "methods/landmarks/extent.h"
#include "methods/landmarks/nearest.h"

namespace quadrat::landmarks {
namespace {

constexpr int kMostDifferingBits = 40;  // of 128; unrelated patches differ in about 64
constexpr std::size_t kMostLeaders = 40;
constexpr std::size_t kLeadersRefined = 4;

// Bricks, windows and letters agree in plenty, but each looks as much like its neighbours.
constexpr float kLeastClarity = 1.8F;

// Of the example's landmarks and of the picture's, added. Less is what different things have in
// common, such as a publisher's mark or a camera's date stamp.
constexpr float kLeastShares = 0.6F;

// Of the landmarks that the matches enclose, the share that are matches. Less is an equal frame
// around different things.
constexpr float kLeastDensity = 0.04F;

struct Pairing : Match {
  std::size_t in_example = 0;
  float clarity = 0;  // 0 if another landmark looks as near, up to 1
};

// Each landmark of the picture with its nearest in the example, the clearest first.
std::vector<Pairing> pairings_of(const Survey& example, const Survey& picture) {
  const std::vector<Nearest> nearest = nearest_landmarks(picture.landmarks, example.landmarks);
  std::vector<Pairing> pairings;
  for (std::size_t i = 0; i < nearest.size(); ++i) {
    const auto [landmark, bits, runner_up] = nearest[i];
    if (bits > kMostDifferingBits) continue;
    pairings.push_back(
        {{example.landmarks[landmark].place.frame(), picture.landmarks[i].place.frame()},
         landmark,
         1 - (bits + 1.0F) / (std::min(runner_up, 64) + 1)});
  }
  std::ranges::stable_sort(pairings, std::greater(), &Pairing::clarity);
  return pairings;
}

// The pairings that agree, with each landmark of the example in at most one.
struct Consensus {
  std::vector<Match> matches;
  float clarity = 0;
  Homography map;
};

Consensus consensus_of(std::span<const Pairing> pairings, std::size_t example_size,
                       const auto& agrees) {
  Consensus consensus;
  std::vector<bool> is_taken(example_size);
  for (const Pairing& pairing : pairings) {
    if (is_taken[pairing.in_example] || !agrees(pairing)) continue;
    is_taken[pairing.in_example] = true;
    consensus.matches.push_back(pairing);
    consensus.clarity += pairing.clarity;
  }
  return consensus;
}

// Fits a map to the matches and chooses them again, ever more strictly.
Consensus refined(Consensus consensus, std::span<const Pairing> pairings,
                  std::size_t example_size) {
  constexpr std::size_t kFewestForPerspective = 8;
  for (const float slack : {4.0F, 2.5F, 2.0F, 1.5F, 1.0F, 1.0F}) {
    if (consensus.matches.size() < 3) return {};
    const bool bends = slack < 4 && consensus.matches.size() >= kFewestForPerspective;
    const Homography map =
        fit_homography(consensus.matches, bends ? Freedom::perspective : Freedom::affine);
    consensus = consensus_of(pairings, example_size, [&](const Match& match) {
      const Point from = match.from.origin();
      const float tolerance = slack * (2 + std::sqrt(match.to.area()) / 10);
      return map.depth(from) > 0 && distance(map(from), match.to.origin()) < tolerance &&
             agrees_in_shape(map.around(from), match);
    });
    consensus.map = map;
  }
  return consensus;
}

Consensus best_consensus(const Survey& example, const Survey& picture) {
  const std::vector<Pairing> pairings = pairings_of(example, picture);
  std::vector<Consensus> rough;
  for (const Pairing& leader : std::span(pairings).first(std::min(pairings.size(), kMostLeaders))) {
    const Affine map = leader.map();
    rough.push_back(consensus_of(pairings, example.landmarks.size(), [&](const Match& match) {
      return follows(map, leader.to.origin(), match);
    }));
  }
  std::ranges::stable_sort(rough, std::greater(), &Consensus::clarity);
  rough.resize(std::min(rough.size(), kLeadersRefined));
  Consensus best;
  for (Consensus& start : rough) {
    Consensus found = refined(std::move(start), pairings, example.landmarks.size());
    if (found.clarity > best.clarity) best = std::move(found);
  }
  return best;
}

}  // namespace

std::optional<Sighting> find_sighting(const Survey& example, const Survey& picture) {
  if (example.landmarks.empty()) return std::nullopt;
  const auto [matches, clarity, map] = best_consensus(example, picture);
  if (std::ssize(matches) < kFewestLandmarks || clarity < kLeastClarity) return std::nullopt;
  const float in_example = count_among(example, matches, &Match::from);
  const float in_picture = count_among(picture, matches, &Match::to);
  if (in_example / example.landmarks.size() + in_picture / picture.landmarks.size() <
          kLeastShares ||
      matches.size() < kLeastDensity * std::min(in_example, in_picture)) {
    return std::nullopt;
  }
  const auto corners = corners_seen(example, picture.size, matches, map);
  if (!corners) return std::nullopt;
  return Sighting{static_cast<int>(matches.size()), *corners};
}

}  // namespace quadrat::landmarks
