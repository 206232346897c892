#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "quadrat/base/image.h"

namespace quadrat::media {

// What a file's 8-bit values mean, and so how they become sRGB. By default they already are.
class ColourProfile {
 public:
  // The x and y of red, green, blue and white.
  using Primaries = std::array<float, 8>;
  enum class Transfer { srgb, pq, hlg };

  ColourProfile() = default;

  // An ICC profile for pixels of 1, 3 or 4 (CMYK) channels. Like a browser, ignores one that is
  // damaged or for other channels.
  ColourProfile(std::span<const std::uint8_t> icc, int channels);

  // A video-style description. High dynamic range is compressed into sRGB's.
  ColourProfile(const Primaries& primaries, Transfer transfer);

  // For grey or RGB values, in place. Leaves the result of from_cmyk as it is.
  void to_srgb(Image& image) const;

  // Four amounts of ink a pixel to sRGB.
  void from_cmyk(const std::uint8_t* cmyk, std::size_t pixels, std::uint8_t* rgb) const;

 private:
  std::shared_ptr<void> transform_;
  int channels_ = 3;
};

}  // namespace quadrat::media
