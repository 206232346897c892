#include "methods/landmarks/channel.h"

#include <numbers>
#include <numeric>
#include <utility>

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

// The weights of the pixels around a position along one axis. Beyond a border there are none.
class LanczosTaps {
 public:
  // `spacing` is the distance between the positions that will be asked for.
  LanczosTaps(int length, float spacing) : length_(length), width_(std::max(spacing, 1.0F)) {}

  void centre_on(float position) {
    static const std::vector<float> kKernel = tabulated_kernel();
    position = std::clamp(position, 0.0F, length_ - 1.0F);
    if (std::exchange(position_, position) == position) return;
    const bool is_on_a_pixel =
        width_ < 1.001F && std::abs(position - std::round(position)) < 0.002F;
    const float reach = is_on_a_pixel ? 0.5F : kLobes * width_;
    first = std::max(0, static_cast<int>(std::ceil(position - reach)));
    const int last = std::min(length_ - 1, static_cast<int>(position + reach));
    const float steps_a_pixel = kStepsALobe / width_;
    weights.resize(last - first + 1);
    for (int i = first; i <= last; ++i) {
      weights[i - first] =
          kKernel[static_cast<std::size_t>(std::abs(i - position) * steps_a_pixel)];
    }
    sum = std::reduce(weights.begin(), weights.end());
  }

  int first = 0;
  std::vector<float> weights;
  float sum = 0;

 private:
  static constexpr int kLobes = 5;
  static constexpr int kStepsALobe = 1024;

  static std::vector<float> tabulated_kernel() {
    std::vector<float> kernel{1};
    for (int step = 1; step <= (kLobes + 1) * kStepsALobe; ++step) {
      const double x = std::numbers::pi * step / kStepsALobe;
      kernel.push_back(static_cast<float>(kLobes * std::sin(x) * std::sin(x / kLobes) / (x * x)));
    }
    return kernel;
  }

  int length_;
  float width_;
  float position_ = -1;
};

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

Channel warped(const Channel& channel, const Affine& map, Size size) {
  const Affine to_source = in_pixels(map, size, channel.size);
  LanczosTaps across(channel.size.width, std::hypot(to_source.xx, to_source.xy));
  LanczosTaps down(channel.size.height, std::hypot(to_source.yx, to_source.yy));
  Channel result(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point source = to_source({static_cast<float>(x), static_cast<float>(y)});
      across.centre_on(source.x);
      down.centre_on(source.y);
      float total = 0;
      for (int row = down.first; const float weight : down.weights) {
        total += weight * std::transform_reduce(across.weights.begin(), across.weights.end(),
                                                channel.row(row++) + across.first, 0.0F);
      }
      result.row(y)[x] = total / (across.sum * down.sum);
    }
  }
  return result;
}

float median(std::vector<float>& values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace quadrat::landmarks
