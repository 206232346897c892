#include "worker/media/resize.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "worker/media/pixels.h"

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "worker/media/resize.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace quadrat::media::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// out = the weighted sum of consecutive rows of `length` values.
void blend_rows(const std::uint8_t* rows, std::size_t length, std::span<const float> weights,
                float* out) {
  const hn::ScalableTag<float> floats;
  const hn::Rebind<std::int32_t, decltype(floats)> integers;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  const std::size_t lanes = hn::Lanes(floats);
  std::fill_n(out, length, 0.0F);
  // Along each row, a piece at a time: the rows of a wide picture compete for the same cache lines.
  constexpr std::size_t kPiece = 4096;
  for (std::size_t start = 0; start < length; start += kPiece) {
    const std::size_t end = std::min(length, start + kPiece);
    for (std::size_t row = 0; row < weights.size(); ++row) {
      const std::uint8_t* values = rows + row * length;
      const auto weight = hn::Set(floats, weights[row]);
      std::size_t i = start;
      for (; i + lanes <= end; i += lanes) {
        const auto wide =
            hn::ConvertTo(floats, hn::PromoteTo(integers, hn::LoadU(bytes, values + i)));
        hn::StoreU(hn::MulAdd(wide, weight, hn::LoadU(floats, out + i)), floats, out + i);
      }
      for (; i < end; ++i) out[i] += values[i] * weights[row];
    }
  }
}

// For each of `count` pixels, the weighted sum of `taps` pixels of the row from its `first`. Reads
// and writes four values a pixel, so both rows need one to spare when `channels` is three.
void blend_columns(const float* row, int channels, const int* first, const float* weights, int taps,
                   int count, std::uint8_t* out) {
  const hn::CappedTag<float, 4> floats;
  const hn::Rebind<std::uint8_t, decltype(floats)> bytes;
  for (int x = 0; x < count; ++x, weights += taps, out += channels) {
    for (std::size_t lane = 0; lane < 4; lane += hn::Lanes(floats)) {
      const float* from = row + first[x] * channels + lane;
      auto sum = hn::Zero(floats);
      for (int tap = 0; tap < taps; ++tap) {
        sum = hn::MulAdd(hn::LoadU(floats, from + tap * channels), hn::Set(floats, weights[tap]),
                         sum);
      }
      hn::StoreU(hn::DemoteTo(bytes, hn::NearestInt(sum)), bytes, out + lane);
    }
  }
}

}  // namespace quadrat::media::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::media {

HWY_EXPORT(blend_rows);
HWY_EXPORT(blend_columns);

namespace {

double catmull_rom(double x) {
  x = std::abs(x);
  if (x < 1) return (1.5 * x - 2.5) * x * x + 1;
  return x < 2 ? ((-0.5 * x + 2.5) * x - 4) * x + 2 : 0;
}

// Which of `length` pixels make up each of `count` results along one axis.
struct Filter {
  Filter(int length, double start, double extent, int count) {
    const double step = extent / count;
    const double width = std::max(step, 1.0);
    taps = std::min(length, static_cast<int>(std::ceil(4 * width)));
    weights.resize(static_cast<std::size_t>(count) * taps);
    for (int i = 0; i < count; ++i) {
      const double centre = start + (i + 0.5) * step - 0.5;
      const int from = static_cast<int>(std::floor(centre - 2 * width)) + 1;
      first.push_back(std::clamp(from, 0, length - taps));
      const std::span own(&weights[static_cast<std::size_t>(i) * taps], taps);
      float sum = 0;
      for (int tap = 0; tap < taps; ++tap) {
        own[tap] = static_cast<float>(catmull_rom((first[i] + tap - centre) / width));
        sum += own[tap];
      }
      for (float& weight : own) weight /= sum;
    }
  }

  int taps;
  std::vector<int> first;
  std::vector<float> weights;
};

Bytes resample(const Bytes& values, Size size, int channels, const Box& box, Size out) {
  const Filter across(size.width, box.x, box.width, out.width);
  const Filter down(size.height, box.y, box.height, out.height);
  const auto length = static_cast<std::size_t>(size.width) * channels;
  std::vector<float> row(length + 1);
  Bytes result(out.area() * channels + 1);
  for (std::size_t y = 0; y < down.first.size(); ++y) {
    const std::span weights(&down.weights[y * down.taps], down.taps);
    HWY_DYNAMIC_DISPATCH(blend_rows)(&values[down.first[y] * length], length, weights, row.data());
    HWY_DYNAMIC_DISPATCH(blend_columns)(row.data(), channels, across.first.data(),
                                        across.weights.data(), across.taps, out.width,
                                        &result[y * out.width * channels]);
  }
  result.pop_back();
  return result;
}

Image resize_masked(const Image& image, const Box& box, Size out) {
  Bytes weighted(image.size.area() * 4);
  for (std::size_t i = 0; i < image.size.area(); ++i) {
    if (image.valid[i] == 0) continue;
    std::copy_n(&image.rgb[3 * i], 3, &weighted[4 * i]);
    // Below 255, so that the filter's overshoot is not clipped in the weight alone.
    weighted[4 * i + 3] = 200;
  }
  weighted = resample(weighted, image.size, 4, box, out);
  Image result{out, Bytes(out.area() * 3, kBackground), Bytes(out.area())};
  for (std::size_t i = 0; i < out.area(); ++i) {
    const int weight = weighted[4 * i + 3];
    if (weight < 100) continue;
    result.valid[i] = 255;
    for (int c = 0; c < 3; ++c) {
      result.rgb[3 * i + c] = std::min(255, (weighted[4 * i + c] * 200 + weight / 2) / weight);
    }
  }
  return result;
}

}  // namespace

Image resize(const Image& image, const Box& box, Size out) {
  if (box.width == out.width && box.height == out.height && box.x == std::floor(box.x) &&
      box.y == std::floor(box.y)) {
    return crop(image, {static_cast<int>(box.x), static_cast<int>(box.y), out.width, out.height});
  }
  if (!image.valid.empty()) return resize_masked(image, box, out);
  return {out, resample(image.rgb, image.size, 3, box, out)};
}

Image resize(const Image& image, Size out) {
  return resize(image, {0, 0, 1.0 * image.size.width, 1.0 * image.size.height}, out);
}

Size scale_to_fit(Size size, Size frame) {
  const double scale = std::min(1.0 * frame.width / size.width, 1.0 * frame.height / size.height);
  const auto scaled = [&](int length) {
    return std::max(1, static_cast<int>(std::lround(length * scale)));
  };
  return {scaled(size.width), scaled(size.height)};
}

}  // namespace quadrat::media
#endif
