#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "worker/video/ffmpeg.h"

namespace quadrat::video {

bool is_hdr(AVColorTransferCharacteristic transfer);

// Turns 16-bit RGB of any gamut and curve into 8-bit RGB for an ordinary screen. The shadows and
// mid-tones of HDR come out as in an SDR twin whose white is 203 cd/m² (ITU-R BT.2408); its
// highlights are compressed into the rest of the range.
class ToneMap {
 public:
  // FFmpeg must know the primaries.
  ToneMap(AVColorPrimaries primaries, AVColorTransferCharacteristic transfer);

  // False for ordinary video, which can be shown as it is.
  bool changes_colours() const { return changes_colours_; }

  void apply(std::span<const std::uint16_t> deep, std::span<std::uint8_t> shown) const;

 private:
  AVColorTransferCharacteristic transfer_;
  bool changes_colours_;
  std::array<std::array<float, 3>, 3> to_bt709_{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
};

}  // namespace quadrat::video
