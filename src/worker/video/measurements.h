#pragma once

// Video of measurements, as from a radiometric thermal camera: grey, with more than ten bits.

#include <optional>
#include <string>
#include <vector>

#include "worker/video/ffmpeg.h"

namespace quadrat::video {

bool holds_measurements(const AVFrame& frame);

// The stored values that are shown as black and as white.
class GreyRange {
 public:
  // `chosen` holds the two, or is empty for all that the frame's bits can store.
  GreyRange(const AVFrame& frame, const std::vector<double>& chosen);

  // As recorded in MediaInfo::rendering.
  std::string name() const;

  // The frame in 8 bits.
  Owned<AVFrame> apply(const AVFrame& frame) const;

  // Advice for the user, if the range leaves the frame with hardly any contrast.
  std::optional<std::string> warning_for(const AVFrame& frame) const;

 private:
  std::uint8_t grey_of(std::uint16_t value) const;

  double black_ = 0;
  double white_ = 0;
};

}  // namespace quadrat::video
