#include "worker/media/vips.h"

#include <memory>
#include <mutex>

#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/encode.h"
#include "worker/media/limits.h"

namespace quadrat::media {
namespace {

using vips::VImage;
using Buffer = std::unique_ptr<void, decltype(&g_free)>;

}  // namespace

void start_vips() {
  static std::once_flag once;
  std::call_once(once, [] {
    g_log_set_default_handler([](const char*, GLogLevelFlags, const char*, void*) {}, nullptr);
    g_log_set_writer_func(
        [](GLogLevelFlags, const GLogField*, gsize, void*) { return G_LOG_WRITER_HANDLED; },
        nullptr, nullptr);
    if (VIPS_INIT("quadrat") != 0) throw Error("libvips does not start: {}", vips_error_buffer());
    vips_cache_set_max(0);
    vips_concurrency_set(1);  // every core already has a worker
    vips_operation_block_set("VipsForeignLoad", TRUE);
    for (const char* format : {"Png", "Webp", "Nsgif", "Tiff", "Jxl", "Ppm"}) {
      vips_operation_block_set(fmt::format("VipsForeignLoad{}Source", format).c_str(), FALSE);
    }
  });
}

std::string cause_of(const vips::VError& error) {
  std::string_view line = split(error.what(), '\n').front();
  if (const auto colon = line.find(": "); colon != std::string_view::npos)
    line.remove_prefix(colon + 2);
  std::string cause(line);
  vips_error_clear();
  check_allocations();
  return cause;
}

VImage to_vips(const Image& image) {
  start_vips();
  const auto copy = [&](const Bytes& values, int bands) {
    return VImage(vips_image_new_from_memory_copy(values.data(), values.size(), image.size.width,
                                                  image.size.height, bands, VIPS_FORMAT_UCHAR));
  };
  VImage bands = copy(image.rgb, 3);
  if (!image.valid.empty()) bands = bands.bandjoin(copy(image.valid, 1) > 0);
  return bands.copy(VImage::option()->set("interpretation", VIPS_INTERPRETATION_sRGB));
}

Bytes encode(const VImage& image, const std::string& suffix) {
  void* data = nullptr;
  std::size_t length = 0;
  try {
    image.write_to_buffer(suffix.c_str(), &data, &length);
  } catch (const vips::VError& error) {
    throw Error("the picture cannot be encoded: {}", cause_of(error));
  }
  const Buffer owner(data, g_free);
  return {static_cast<std::uint8_t*>(data), static_cast<std::uint8_t*>(data) + length};
}

Bytes encode_png(const Image& image) {
  return encode(to_vips(image), ".png[compression=3,keep=none]");
}

}  // namespace quadrat::media
