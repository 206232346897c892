#pragma once

// Ranks frames by how much of each class they hold: the semantic histograms of Newsam et al., 2.4.

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace quadrat::labelling {

struct Match {
  float distance = 0;
  std::size_t frame = 0;

  auto operator<=>(const Match&) const = default;
};

// The fraction wanted of each class. Classes without one share what the others leave.
using WantedShares = std::vector<std::optional<float>>;

// A query scans a byte for each frame and class that it names. The bytes give a lower bound, and
// only the frames that it cannot rule out are measured exactly.
class ShareTable {
 public:
  explicit ShareTable(std::size_t classes) : codes_(classes) {}

  void append(std::span<const float> shares);

  // Nearest first; of equals, the one appended first. The distance is the fraction of a frame that
  // would have to change class.
  std::vector<Match> nearest(const WantedShares& wanted, std::size_t count,
                             const std::function<bool(std::size_t frame)>& allowed = {}) const;

  float distance(const WantedShares& wanted, std::size_t frame) const;

 private:
  std::size_t frames_ = 0;
  std::vector<float> shares_;                     // by frame, then class
  std::vector<std::vector<std::uint8_t>> codes_;  // by class, then frame: 255ths, rounded down
};

}  // namespace quadrat::labelling
