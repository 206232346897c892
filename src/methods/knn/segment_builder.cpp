#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <new>
#include <random>

#include "base/monitored_for.h"
#include "methods/knn/huge_pages.h"
#include "methods/knn/kd_order.h"
#include "methods/knn/linear_algebra.h"
#include "methods/knn/product_kernels.h"
#include "methods/knn/segment.h"

namespace quadrat::knn {
namespace {

constexpr std::size_t kSamples = 8192;

std::shared_ptr<std::byte> allocate_zeros(std::size_t bytes) {
  static constexpr std::align_val_t kAlignment{kLineBytes};
  auto* data = static_cast<std::byte*>(operator new(bytes, kAlignment));
  prefer_huge_pages(data, bytes);
  std::memset(data, 0, bytes);
  return {data, [](std::byte* block) { operator delete(block, kAlignment); }};
}

// One row from each of several equal runs, at a varying place so that no period in the data shows.
// Rows of a file are read into `buffers`.
std::vector<const float*> sample_rows(const VectorStore& store, Run ids,
                                      std::vector<std::vector<float>>& buffers) {
  const std::size_t step = divide_up(ids.size, kSamples);
  std::minstd_rand random;
  std::vector<const float*> rows;
  for (std::size_t id = ids.first; id < ids.end(); id += step) {
    const std::size_t chosen = id + random() % std::min(step, ids.end() - id);
    rows.push_back(store.fetch(chosen, buffers.emplace_back()).data());
  }
  return rows;
}

// Calls visit(id, row) in order, without making the rows of a file resident.
void for_each_row(const VectorStore& store, Run ids, const auto& visit) {
  std::vector<float> buffer;
  for (std::size_t id = ids.first; id < ids.end();) {
    const std::span<const float> rows =
        store.fetch({id, std::min(kLeafSize, ids.end() - id)}, buffer);
    for (std::size_t at = 0; at < rows.size(); at += store.dim()) {
      visit(id++, rows.subspan(at, store.dim()));
    }
  }
}

struct Axis {
  std::uint32_t block = 0;
  double variance = 0;
  std::vector<float> direction;
};

std::vector<Axis> axes_of_block(const Space& space, std::uint32_t block,
                                std::span<const float* const> sample) {
  const Run& run = space.blocks[block];
  Matrix scaled(sample.size(), run.size);
  for (std::size_t row = 0; row < sample.size(); ++row) {
    for (std::size_t i = run.first; i < run.end(); ++i) {
      scaled[row][i - run.first] = space.scales[i] * sample[row][i];
    }
  }
  const PrincipalAxes found = principal_axes(scaled, Space::axis_count(run));
  std::vector<Axis> axes(found.axes.rows);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    axes[i] = {block, found.variances[i], {found.axes[i].begin(), found.axes[i].end()}};
  }
  return axes;
}

// The head by variance, the others block by block.
std::vector<Axis> find_axes(const Space& space, std::span<const float* const> sample, int threads,
                            const Monitor& monitor) {
  std::vector<std::vector<Axis>> by_block(space.blocks.size());
  monitored_for(by_block.size(), threads, monitor, [&](std::size_t block, const Monitor&) {
    by_block[block] = axes_of_block(space, block, sample);
  });
  std::vector<Axis> axes;
  for (auto& block : by_block) std::ranges::move(block, std::back_inserter(axes));
  std::ranges::stable_sort(axes, std::greater(), &Axis::variance);
  std::ranges::stable_sort(std::span(axes).subspan(std::min(kHeadAxes, axes.size())), {},
                           &Axis::block);
  return axes;
}

struct Interval {
  float low = std::numeric_limits<float>::infinity();
  float high = -std::numeric_limits<float>::infinity();

  void include(float from, float to) {
    low = std::min(low, from);
    high = std::max(high, to);
  }
  float centre() const { return (low + high) / 2; }
  float half() const { return std::max(high - centre(), centre() - low); }
};

using Box = std::array<Interval, kBoxAxes>;
using Column = std::array<float, kLeafSize>;  // one coordinate of a leaf's vectors

// Writes one axis of a leaf's record, and returns the interval that its cells divide.
Interval encode_axis(const Column& values, const Stripe& stripe, std::size_t axis,
                     std::byte* record) {
  Interval interval;
  for (const float value : values) interval.include(value, value);
  const float centre = interval.centre();
  const float half = interval.half();
  reinterpret_cast<float*>(record)[axis] = centre;
  reinterpret_cast<float*>(record)[stripe.padded() + axis] = half;

  const auto cells = static_cast<float>(1 << stripe.bits);
  const float cells_per_unit = half > 1e-30F ? cells / 2 / half : 0;
  const std::size_t bit = axis / 2 * stripe.bits;
  const std::size_t shift = 32 - stripe.bits - bit % 16;
  std::byte* line = record + stripe.box_bytes() + bit / 16 * kLineBytes;
  for (std::size_t group = 0; group < kLeafGroups; ++group, line += stripe.group_bytes()) {
    std::uint16_t* words = reinterpret_cast<std::uint16_t*>(line) + axis % 2;
    for (std::size_t i = 0; i < kGroupSize; ++i) {
      const float position = (values[group * kGroupSize + i] - centre) * cells_per_unit + cells / 2;
      const auto cell = static_cast<std::uint32_t>(std::clamp(position, 0.0F, cells - 1));
      const std::uint32_t code = (cell << shift) ^ (0x80000000U >> bit % 16);  // now signed
      words[2 * i] |= code >> 16;
      if (shift < 16) words[2 * (kGroupSize + i)] |= code & 0xFFFF;
    }
  }
  return interval;
}

// The principal axes that lie in one block.
struct BlockAxes {
  Run run;
  std::vector<std::size_t> numbers;
  std::vector<double> directions;
};

// Takes a leaf's record of one stripe, with its place among the segment's bytes. Thread-safe.
using PutRecord = std::function<void(std::size_t offset, std::span<const std::byte> record)>;

class Builder {
 public:
  // `data` gets all that precedes the stripes. A frugal builder keeps only the principal
  // coordinates that order the vectors, and works the others out again when it codes a leaf.
  Builder(const Space& space, const VectorStore& store, const ArrayPlaces& places, std::byte* data,
          PutRecord put_record, bool is_frugal)
      : space_(space),
        store_(store),
        places_(places),
        data_(data),
        put_record_(std::move(put_record)),
        kept_axes_(is_frugal ? std::min(kBoxAxes, places.axes.size()) : places.axes.size()) {}

  // The origin is the median, which outliers cannot drag away from where precision is needed.
  void write_frame(std::span<const float* const> sample, std::span<const Axis> axes) {
    const std::span<double> origins = places_.origins.in(data_);
    const std::span<double> extents = places_.extents.in(data_);
    std::vector<float> column(std::min<std::size_t>(sample.size(), 255));
    for (std::size_t i = 0; i < space_.dim; ++i) {
      for (std::size_t row = 0; row < column.size(); ++row) {
        column[row] = sample[row * sample.size() / column.size()][i];
      }
      std::ranges::nth_element(column, column.begin() + column.size() / 2);
      origins[i] = column[column.size() / 2];
    }
    for_each_row(store_, places_.ids, [&](std::size_t, std::span<const float> row) {
      for (std::size_t i = 0; i < row.size(); ++i) {
        extents[i] = std::max(extents[i], std::abs(row[i] - origins[i]));
      }
    });

    const double extent = principal_extent(space_, extents);
    for (const double scale : space_.scales) shrunk_scales_.push_back(scale / extent);
    for (const Run& run : space_.blocks) block_axes_.push_back({run});
    for (std::size_t i = 0; i < axes.size(); ++i) {
      places_.variances.in(data_)[i] = static_cast<float>(axes[i].variance / extent / extent);
      std::ranges::copy(axes[i].direction, places_.axes[i].in(data_).begin());
      BlockAxes& block = block_axes_[axes[i].block];
      block.numbers.push_back(i);
      std::ranges::copy(axes[i].direction, std::back_inserter(block.directions));
    }
  }

  void write_codes(int threads, const Monitor& monitor) {
    const std::size_t leaves = places_.leaf_count();
    points_.resize(places_.ids.size * kept_axes_);
    monitored_for(leaves, threads, monitor, [&](std::size_t leaf, const Monitor& own) {
      own.progress("Building the index", leaf, 2.0 * leaves);
      project_run(rows_of(leaf));
    });
    kd_order(points_, kept_axes_, places_.members.in(data_), threads, monitor);
    std::vector<Box> boxes(leaves);
    monitored_for(leaves, threads, monitor, [&](std::size_t leaf, const Monitor& own) {
      own.progress("Building the index", leaves + leaf, 2.0 * leaves);
      boxes[leaf] = encode_leaf(leaf);
    });
    for (const Section<Node>& level : places_.tree) boxes = write_level(boxes, level.in(data_));
  }

 private:
  Run rows_of(std::size_t leaf) const {
    return {leaf * kLeafSize, std::min(kLeafSize, places_.ids.size - leaf * kLeafSize)};
  }

  void scale(std::span<const float> row, double* to) const {
    shift_and_scale(row, places_.origins.in(data_), shrunk_scales_, to, space_.dim);
  }

  // Writes the first `count` principal coordinates of each scaled row.
  void project(std::span<const double> scaled, std::size_t count, float* points) const {
    const std::size_t rows = scaled.size() / space_.dim;
    for (const BlockAxes& block : block_axes_) {
      const auto axes = static_cast<std::size_t>(std::ranges::lower_bound(block.numbers, count) -
                                                 block.numbers.begin());
      if (axes == 0) continue;
      std::vector<double> along(rows * axes);
      multiply_rows({&scaled[block.run.first], rows, space_.dim},
                    {block.directions.data(), axes, block.run.size}, block.run.size, along.data(),
                    axes);
      for (std::size_t row = 0; row < rows; ++row) {
        for (std::size_t i = 0; i < axes; ++i) {
          points[row * count + block.numbers[i]] = static_cast<float>(along[row * axes + i]);
        }
      }
    }
  }

  void project_run(Run rows) {
    const std::size_t first = places_.ids.first + rows.first;
    std::vector<double> scaled(rows.size * space_.dim);
    for_each_row(store_, {first, rows.size}, [&](std::size_t id, std::span<const float> row) {
      scale(row, &scaled[(id - first) * space_.dim]);
    });
    project(scaled, kept_axes_, &points_[rows.first * kept_axes_]);
  }

  // A leaf that is not full repeats its last vector.
  Box encode_leaf(std::size_t leaf) const {
    const Run rows = rows_of(leaf);
    std::array<const float*, kLeafSize> points{};
    std::array<const float*, kLeafSize> vectors{};
    std::array<std::vector<float>, kLeafSize> buffers;
    for (std::size_t i = 0; i < kLeafSize; ++i) {
      const std::size_t member =
          places_.members.in(data_)[std::min(rows.first + i, rows.end() - 1)];
      points[i] = &points_[member * kept_axes_];
      vectors[i] = store_.fetch(places_.ids.first + member, buffers[i]).data();
      store_.prefetch(places_.ids.first + member);
    }
    const std::size_t axes = places_.axes.size();
    std::vector<float> all_points;
    if (kept_axes_ < axes) {
      std::vector<double> scaled(kLeafSize * space_.dim);
      all_points.resize(kLeafSize * axes);
      for (std::size_t i = 0; i < kLeafSize; ++i) {
        scale({vectors[i], space_.dim}, &scaled[i * space_.dim]);
        points[i] = &all_points[i * axes];
      }
      project(scaled, axes, all_points.data());
    }

    Box box;
    box.fill({0, 0});
    Column column{};
    std::vector<std::byte> record;
    const auto encode = [&](const Stripe& stripe, std::size_t axis) {
      if (axis == stripe.axes.first) record.assign(stripe.record_bytes(), {});
      const Interval interval =
          encode_axis(column, stripe, axis - stripe.axes.first, record.data());
      if (axis + 1 == stripe.axes.end()) put_record_(stripe.offset + leaf * record.size(), record);
      return interval;
    };
    for (const Stripe& stripe : places_.principal) {
      for (std::size_t axis = stripe.axes.first; axis < stripe.axes.end(); ++axis) {
        std::ranges::transform(points, column.begin(), [&](const float* y) { return y[axis]; });
        const Interval interval = encode(stripe, axis);
        if (axis < kBoxAxes) box[axis] = interval;
      }
    }
    for (const Stripe& stripe : places_.plain) {
      for (std::size_t axis = stripe.axes.first; axis < stripe.axes.end(); ++axis) {
        const double origin = places_.origins.in(data_)[axis];
        const double extent = places_.extents.in(data_)[axis];
        const double shrink = extent > 0 ? 1 / extent : 0;
        std::ranges::transform(vectors, column.begin(), [&](const float* x) {
          return static_cast<float>((x[axis] - origin) * shrink);
        });
        encode(stripe, axis);
      }
    }
    return box;
  }

  // Returns the boxes of the nodes themselves.
  static std::vector<Box> write_level(std::span<const Box> children, std::span<Node> nodes) {
    std::vector<Box> parents(nodes.size());
    for (std::size_t i = 0; i < children.size(); ++i) {
      for (std::size_t axis = 0; axis < kBoxAxes; ++axis) {
        const Interval& side = children[i][axis];
        nodes[i / kFanout].centres[axis][i % kFanout] = side.centre();
        nodes[i / kFanout].halves[axis][i % kFanout] = side.half();
        parents[i / kFanout][axis].include(side.low, side.high);
      }
    }
    return parents;
  }

  const Space& space_;
  const VectorStore& store_;
  const ArrayPlaces& places_;
  std::byte* data_;
  PutRecord put_record_;
  std::size_t kept_axes_;
  std::vector<double> shrunk_scales_;  // they bring principal coordinates within 1
  std::vector<BlockAxes> block_axes_;
  std::vector<float> points_;  // the kept principal coordinates of every vector
};

// What can be settled from a sample.
struct Draft {
  Draft(const Space& space, const VectorStore& store, Run ids, int threads, const Monitor& monitor)
      : sample(sample_rows(store, ids, buffers)),
        axes(find_axes(space, sample, threads, monitor)),
        places(space, ids, blocks_of(axes)) {}

  static std::vector<std::uint32_t> blocks_of(std::span<const Axis> axes) {
    std::vector<std::uint32_t> blocks(axes.size());
    std::ranges::transform(axes, blocks.begin(), &Axis::block);
    return blocks;
  }

  std::vector<std::vector<float>> buffers;
  std::vector<const float*> sample;
  std::vector<Axis> axes;
  ArrayPlaces places;
};

}  // namespace

Segment build_segment(const Space& space, const VectorStore& store, Run ids, int threads,
                      const Monitor& monitor) {
  Draft draft(space, store, ids, threads, monitor);
  std::shared_ptr<std::byte> data = allocate_zeros(draft.places.bytes);
  const auto put = [&](std::size_t offset, std::span<const std::byte> record) {
    std::ranges::copy(record, data.get() + offset);
  };
  Builder builder(space, store, draft.places, data.get(), put, /*is_frugal=*/false);
  builder.write_frame(draft.sample, draft.axes);
  builder.write_codes(threads, monitor);
  return {std::move(draft.places), std::move(data)};
}

Segment build_segment_in_file(const Space& space, const VectorStore& store,
                              const std::filesystem::path& codes, int threads,
                              const Monitor& monitor) {
  Draft draft(space, store, {0, store.size()}, threads, monitor);
  const Descriptor out(open(codes.c_str(), O_WRONLY | O_CLOEXEC));
  const auto put = [&](std::size_t offset, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const auto count = pwrite(out.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
      if (count < 0) throw_system_error(codes);
      bytes = bytes.subspan(count);
      offset += count;
    }
  };
  const std::size_t head_bytes = draft.places.principal.front().offset;
  const std::shared_ptr<std::byte> head = allocate_zeros(head_bytes);
  Builder builder(space, store, draft.places, head.get(), put, /*is_frugal=*/true);
  builder.write_frame(draft.sample, draft.axes);
  builder.write_codes(threads, monitor);
  put(0, {head.get(), head_bytes});

  const auto file = std::make_shared<const OpenFile>(codes);
  return {std::move(draft.places), {file, file->mapping.bytes().data()}, file.get()};
}

}  // namespace quadrat::knn
