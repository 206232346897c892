#pragma once

// A segment holds the codes of consecutive vectors, in one block of bytes that is the same in
// memory and in a file. docs/vector-index.md describes the layout.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "methods/knn/space.h"
#include "methods/knn/vector_store.h"
#include "quadrat/base/monitor.h"

namespace quadrat::knn {

constexpr std::size_t kLineBytes = 64;
constexpr std::size_t kGroupSize = 16;  // vectors whose codes share cache lines
constexpr std::size_t kLeafGroups = 8;
constexpr std::size_t kLeafSize = kGroupSize * kLeafGroups;  // vectors that share a grid
constexpr std::size_t kFanout = 16;
constexpr std::size_t kBoxAxes = 16;   // principal axes that the tree's boxes have
constexpr std::size_t kHeadAxes = 32;  // principal axes ordered by variance, whatever their block
constexpr std::size_t kMaxStripeAxes = 64;

// The boxes of a node's children.
struct Node {
  float centres[kBoxAxes][kFanout];
  float halves[kBoxAxes][kFanout];
};

// The codes of a run of axes, as one record for each leaf:
//   float centre[padded], half[padded];     the leaf's box, which each axis cuts into 2^bits cells
//   uint16 codes[kLeafGroups][lines][kGroupSize][2];
// A vector has two streams of bits, for its even and its odd axes. They hold its cells as signed
// numbers, most significant bit first, and run on from one line to the next.
struct Stripe {
  Run axes;
  int bits = 0;
  std::size_t offset = 0;

  std::size_t padded() const { return round_up(axes.size, 8); }
  std::size_t box_bytes() const { return 2 * padded() * sizeof(float); }
  std::size_t lines_for(std::size_t count) const {
    return divide_up(round_up(count, 4) / 2 * bits, 16);
  }
  std::size_t group_bytes() const { return lines_for(axes.size) * kLineBytes; }
  std::size_t record_bytes() const { return box_bytes() + kLeafGroups * group_bytes(); }
};

template <class T>
struct Section {
  std::size_t offset = 0;
  std::size_t count = 0;

  std::span<T> in(std::byte* bytes) const { return {reinterpret_cast<T*>(bytes + offset), count}; }
  std::span<const T> in(const std::byte* bytes) const {
    return {reinterpret_cast<const T*>(bytes + offset), count};
  }
};

// Where everything lies. Coordinates are stored from -1 to 1: a plain one as
// (x - origin) / extent, a principal one as axis · (scale (x - origin)) / principal_extent().
struct ArrayPlaces {
  ArrayPlaces(const Space& space, Run ids, std::vector<std::uint32_t> axis_blocks);

  std::size_t leaf_count() const { return divide_up(ids.size, kLeafSize); }

  Run ids;
  std::vector<std::uint32_t> axis_blocks;  // the block that each principal axis lies in

  Section<double> origins;
  Section<double> extents;
  Section<float> variances;          // of each principal coordinate
  std::vector<Section<float>> axes;  // each over the dimensions of its block
  std::vector<Section<Node>> tree;   // by level: the parents of leaves first, the root last
  Section<std::uint32_t> members;    // leaf by leaf, counted from ids.first
  std::vector<Stripe> principal;
  std::vector<Stripe> plain;
  std::size_t bytes = 0;
};

struct Segment {
  template <class T>
  std::span<const T> operator[](const Section<T>& section) const {
    return section.in(data.get());
  }

  ArrayPlaces places;
  std::shared_ptr<const std::byte> data;
  const OpenFile* file = nullptr;  // that `data` lies in and keeps open, if any
};

// No vector's principal coordinate is larger.
double principal_extent(const Space& space, std::span<const double> extents);

// `ids` must not be empty.
Segment build_segment(const Space& space, const VectorStore& store, Run ids, int threads,
                      const Monitor& monitor);

// The same for a store that lies in a file, with the codes going to the file `codes`. It needs
// under a hundred bytes of memory for each vector.
Segment build_segment_in_file(const Space& space, const VectorStore& store,
                              const std::filesystem::path& codes, int threads,
                              const Monitor& monitor);

}  // namespace quadrat::knn
