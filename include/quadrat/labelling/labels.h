#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace quadrat::labelling {

// A position in a labeller's list of classes.
using Label = std::uint8_t;
inline constexpr Label kNoLabel = 255;
inline constexpr std::size_t kMostClasses = 250;

// A class's identity in its collection. It outlives renaming, recolouring and deleting.
using ClassId = std::int64_t;

inline constexpr std::uint32_t kNoColour = 0xFFFFFFFF;

struct TileClass {
  std::string name;
  std::uint32_t colour = kNoColour;  // 0xRRGGBB
  std::int32_t code = 0;             // its value in a label GeoTIFF
  bool is_numbered = false;          // whether the user's masks or polygons gave the code
  ClassId id = 0;                    // 0 outside a collection
  bool is_deleted = false;           // a labeller still gives a class that has been deleted

  bool operator==(const TileClass&) const = default;
};

// The fraction of the labelled tiles that each class takes; zeros if there are none.
std::vector<float> shares_of(std::span<const Label> labels, std::size_t classes);

// What a labeller judges a tile by.
enum class Context {
  none,    // its own vector
  greedy,  // that, then the paper's pass over its neighbours
  full     // its own and its surroundings' vectors, then the mean field
};

// The three likeliest labels of each tile of a picture (Newsam et al., section 2.4).
struct Layout {
  static constexpr std::size_t kRanks = 3;

  Layout() = default;
  Layout(int columns, int rows)
      : columns(columns), rows(rows), labels(kRanks * cells(), kNoLabel) {}

  std::size_t cells() const { return static_cast<std::size_t>(columns) * rows; }
  Label at(std::size_t cell, std::size_t rank = 0) const { return labels[rank * cells() + cell]; }
  double probability(std::size_t cell, std::size_t rank = 0) const {
    return probabilities[rank * cells() + cell] / 255.0;
  }

  // Whether no cell has a label.
  bool is_blank() const {
    return std::ranges::all_of(labels, [](Label label) { return label == kNoLabel; });
  }

  std::vector<float> shares(std::size_t classes) const {
    return shares_of(std::span(labels).first(cells()), classes);
  }

  int columns = 0;
  int rows = 0;
  std::vector<Label> labels;  // by rank, then cell; kNoLabel without data or for "don't care"
  std::vector<std::uint8_t> probabilities;  // likewise, in 255ths; empty for a painted layout
};

}  // namespace quadrat::labelling
