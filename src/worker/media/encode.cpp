#include "worker/media/encode.h"

#include <turbojpeg.h>

#include <memory>

#include "quadrat/base/error.h"
#include "worker/media/limits.h"

namespace quadrat::media {

Bytes encode_jpeg(const Image& image, int quality) {
  const std::unique_ptr<void, decltype(&tj3Destroy)> encoder(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  if (!encoder) throw std::bad_alloc();
  tj3Set(encoder.get(), TJPARAM_QUALITY, quality);
  tj3Set(encoder.get(), TJPARAM_SUBSAMP, quality >= 90 ? TJSAMP_444 : TJSAMP_420);
  std::uint8_t* data = nullptr;
  std::size_t length = 0;
  const int status = tj3Compress8(encoder.get(), image.rgb.data(), image.size.width, 0,
                                  image.size.height, TJPF_RGB, &data, &length);
  const std::unique_ptr<void, decltype(&tj3Free)> owner(data, tj3Free);
  if (status != 0) {
    check_allocations();
    throw Error("the picture cannot be encoded: {}", tj3GetErrorStr(encoder.get()));
  }
  return {data, data + length};
}

}  // namespace quadrat::media
