#pragma once

#include <cstdint>
#include <span>

namespace quadrat::video {

enum class HdrTransfer { pq, hlg };

// Turns 16-bit HDR RGB with BT.2020 primaries into 8-bit RGB for an ordinary screen. Shadows and
// mid-tones come out as in an SDR twin whose white is 203 cd/m² (ITU-R BT.2408); highlights are
// compressed into the rest of the range.
void tone_map(HdrTransfer transfer, std::span<const std::uint16_t> hdr,
              std::span<std::uint8_t> sdr);

}  // namespace quadrat::video
