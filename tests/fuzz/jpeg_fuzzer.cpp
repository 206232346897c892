// A JPEG is refused, or read at an eighth of its size, which is where our own parser takes it.

#include "worker/media/decoders.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quadrat;
  constexpr std::size_t kMostPixels = 1 << 20;  // more would only be slower
  try {
    const auto jpeg = media::open_embedded_jpeg({data, size}, 1);
    const Size whole = jpeg->info().size;
    if (whole.area() > kMostPixels) return -1;
    jpeg->read(jpeg->whole(), {(whole.width + 15) / 16, (whole.height + 15) / 16});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
