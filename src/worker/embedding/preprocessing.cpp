#include "worker/embedding/preprocessing.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "base/json.h"
#include "quadrat/base/error.h"
#include "worker/embedding/folder.h"
#include "worker/media/resize.h"

namespace quadrat::embedding {
namespace {

constexpr int kLargestSide = 4096;

// Out of range becomes just out of range, for is_sound to refuse.
int as_side(double pixels) {
  return static_cast<int>(std::clamp<double>(pixels, -1, kLargestSide + 1));
}

Size size_of(const Json& size) {
  if (size.is_number()) return {as_side(size), as_side(size)};
  if (size.contains("shortest_edge")) return size_of(size["shortest_edge"]);
  return {as_side(size.at("width")), as_side(size.at("height"))};
}

void read_transformers(const Json& config, Preprocessing& steps) {
  const Json size = config.value("size", Json(224));
  const bool crops = config.value("do_center_crop", config.contains("crop_size"));
  steps.stretched = size_of(size);
  steps.input =
      crops && config.contains("crop_size") ? size_of(config["crop_size"]) : size_of(size);
  const bool keeps_shape = size.contains("shortest_edge") || (size.is_number() && crops);
  steps.shorter_side = keeps_shape ? steps.stretched.width : 0;
  if (config.contains("crop_pct") && config["crop_pct"].is_number()) {  // ResNet and ConvNeXt
    constexpr int kStretchedFrom = 384;
    const int side = steps.input.width;
    const double kept = std::max(config["crop_pct"].get<double>(), 0.1);
    steps.shorter_side = side < kStretchedFrom ? static_cast<int>(side / kept) : 0;
  }

  if (config.value("do_normalize", true)) {
    read_field(config, "image_mean", steps.mean);
    read_field(config, "image_std", steps.deviation);
  } else {
    steps.mean = {0, 0, 0};
    steps.deviation = {1, 1, 1};
  }
  const double scale =
      255 * (config.value("do_rescale", true) ? config.value("rescale_factor", 1.0 / 255) : 1);
  for (float& value : steps.mean) value = static_cast<float>(value / scale);
  for (float& value : steps.deviation) value = static_cast<float>(value / scale);
}

void read_timm(const Json& config, Preprocessing& steps) {
  const Json& shape = config.at("input_size");
  steps.input = {as_side(shape.at(2)), as_side(shape.at(1))};
  steps.shorter_side =
      static_cast<int>(steps.input.width / std::max(config.value("crop_pct", 0.875), 0.1));
  read_field(config, "mean", steps.mean);
  read_field(config, "std", steps.deviation);
}

bool is_sound(const Preprocessing& steps) {
  const Size resized = steps.resized({1, 1});
  const auto [least, most] =
      std::minmax({resized.width, resized.height, steps.input.width, steps.input.height});
  const auto is_finite = [](float value) { return std::isfinite(value); };
  return least > 0 && most <= kLargestSide && std::ranges::min(steps.deviation) > 0 &&
         std::ranges::all_of(steps.mean, is_finite) &&
         std::ranges::all_of(steps.deviation, is_finite);
}

}  // namespace

void Preprocessing::fit_to(Size fixed_input) {
  const auto scaled = [](int side, int to, int from) {
    return side > 0 ? std::max(side * to / from, 1) : 0;
  };
  shorter_side = scaled(shorter_side, fixed_input.width, input.width);
  stretched = {scaled(stretched.width, fixed_input.width, input.width),
               scaled(stretched.height, fixed_input.height, input.height)};
  input = fixed_input;
}

Size Preprocessing::resized(Size picture) const {
  if (shorter_side == 0) return stretched;
  const std::int64_t shorter = std::min(picture.width, picture.height);
  const auto scaled = [&](std::int64_t side) {
    return static_cast<int>(std::min<std::int64_t>(side * shorter_side / shorter, 1 << 30));
  };
  return {scaled(picture.width), scaled(picture.height)};
}

Image Preprocessing::view(const Image& picture) const {
  const Size whole = resized(picture.size);
  const Size kept{std::min(input.width, whole.width), std::min(input.height, whole.height)};
  const int left = (whole.width - kept.width) / 2;
  const int top = (whole.height - kept.height) / 2;
  const double x = static_cast<double>(picture.size.width) / whole.width;
  const double y = static_cast<double>(picture.size.height) / whole.height;
  return media::resize(picture, {left * x, top * y, kept.width * x, kept.height * y}, input);
}

std::vector<float> Preprocessing::normalised(const Image& view) const {
  const std::size_t area = view.size.area();
  std::vector<float> planes(3 * area);
  for (std::size_t band = 0; band < 3; ++band) {
    const float gain = 1 / (255 * deviation[band]);
    const float offset = mean[band] / deviation[band];
    for (std::size_t i = 0; i < area; ++i) {
      planes[band * area + i] = view.rgb[3 * i + band] * gain - offset;
    }
  }
  return planes;
}

std::string Preprocessing::key() const {
  const Size square = resized({1, 1});
  return fmt::format("{} {} {} {} {} {} {}", shorter_side, square.width, square.height, input.width,
                     input.height, mean, deviation);
}

Preprocessing read_preprocessing(const std::filesystem::path& folder) {
  std::filesystem::path path = folder / "processor_config.json";
  Json transformers = read_config(path).value("image_processor", Json::object());
  if (transformers.empty()) {
    path = folder / "preprocessor_config.json";
    transformers = read_config(path);
  }
  if (transformers.empty()) path = folder / "config.json";
  const Json timm = read_config(folder / "config.json").value("pretrained_cfg", Json::object());
  Preprocessing steps{.is_stated = !transformers.empty() || !timm.empty()};
  try {
    if (!transformers.empty()) {
      read_transformers(transformers, steps);
    } else if (!timm.empty()) {
      read_timm(timm, steps);
    }
  } catch (const Json::exception& error) {
    throw Error(About(path), "cannot read its sizes and means: {}", error.what());
  }
  if (!is_sound(steps)) {
    throw Error(About(path), "sizes must be from 1 to {}, means finite and deviations above 0",
                kLargestSide);
  }
  return steps;
}

}  // namespace quadrat::embedding
