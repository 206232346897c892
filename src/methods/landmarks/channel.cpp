#include "methods/landmarks/channel.h"

#include "methods/features/resampling.h"

namespace quadrat::landmarks {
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

}  // namespace

Channel resized(const Channel& channel, float area) {
  const float scale = std::sqrt(area / static_cast<float>(channel.size.area()));
  const auto scaled = [&](int side) {
    return std::max(2, static_cast<int>(std::lround(side * scale)));
  };
  const Channel lower = with_height(channel, scaled(channel.size.height));
  return transposed(with_height(transposed(lower), scaled(channel.size.width)));
}

float median(std::vector<float>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace quadrat::landmarks
