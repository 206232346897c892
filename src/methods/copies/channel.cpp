#include "methods/copies/channel.h"

#include <numeric>

#include "methods/features/resampling.h"

namespace quadrat::copies {
namespace {

void add_scaled(const float* from, float weight, int count, float* to) {
  for (int i = 0; i < count; ++i) to[i] += weight * from[i];
}

Channel transposed(const Channel& channel) {
  Channel result({channel.size.height, channel.size.width});
  for (int y = 0; y < channel.size.height; ++y) {
    for (int x = 0; x < channel.size.width; ++x) result.row(x)[y] = channel.row(y)[x];
  }
  return result;
}

Channel with_height(const Channel& channel, int height) {
  const features::Resampling resampling(channel.size.height, height);
  Channel result({channel.size.width, height});
  for (int y = 0; y < height; ++y) {
    int source = resampling.first(y);
    for (const float tap : resampling.taps(y)) {
      add_scaled(channel.row(source++), tap, channel.size.width, result.row(y));
    }
  }
  return result;
}

std::vector<float> gaussian(float sigma, int radius) {
  std::vector<float> taps;
  for (int i = -radius; i <= radius; ++i) taps.push_back(std::exp(-0.5F * i * i / (sigma * sigma)));
  const float sum = std::reduce(taps.begin(), taps.end());
  for (float& tap : taps) tap /= sum;
  return taps;
}

}  // namespace

Channel channel_of(const Image& image, const Mixture& mixture) {
  Channel channel(image.size);
  const std::uint8_t* pixel = image.rgb.data();
  for (float& value : channel.values) {
    value = mixture[0] * pixel[0] + mixture[1] * pixel[1] + mixture[2] * pixel[2];
    pixel += 3;
  }
  return channel;
}

Channel resized(const Channel& channel, float area) {
  const float scale = std::sqrt(area / static_cast<float>(channel.size.area()));
  const auto scaled = [&](int side) {
    return std::max(2, static_cast<int>(std::lround(side * scale)));
  };
  const Channel lower = with_height(channel, scaled(channel.size.height));
  return transposed(with_height(transposed(lower), scaled(channel.size.width)));
}

Channel blurred(const Channel& channel, float sigma) {
  const auto [width, height] = channel.size;
  const int radius = static_cast<int>(std::ceil(3 * sigma));
  const std::vector<float> taps = gaussian(sigma, radius);
  Channel result(channel.size);
  std::vector<float> padded(width + 2 * radius);
  for (int y = 0; y < height; ++y) {
    std::ranges::fill(padded, 0);
    for (int i = 0; i <= 2 * radius; ++i) {
      const int source = std::clamp(y + i - radius, 0, height - 1);
      add_scaled(channel.row(source), taps[i], width, &padded[radius]);
    }
    std::fill_n(padded.begin(), radius, padded[radius]);
    std::fill_n(padded.rbegin(), radius, padded[radius + width - 1]);
    for (int i = 0; i <= 2 * radius; ++i) add_scaled(&padded[i], taps[i], width, result.row(y));
  }
  return result;
}

}  // namespace quadrat::copies
