#include "worker/video/measurements.h"

#include <algorithm>

#include "quadrat/base/image.h"

namespace quadrat::video {
namespace {

constexpr int kLeastSpread = 12;  // grey levels

const AVPixFmtDescriptor& format_of(const AVFrame& frame) {
  return *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
}

// Row after row.
std::vector<std::uint16_t> values_of(const AVFrame& frame) {
  std::vector<std::uint16_t> values(Size{frame.width, frame.height}.area());
  const std::uint8_t* planes[4] = {frame.data[0]};
  std::uint16_t* row = values.data();
  for (int y = 0; y < frame.height; ++y, row += frame.width) {
    av_read_image_line(row, planes, frame.linesize, &format_of(frame), 0, y, 0, frame.width, 0);
  }
  return values;
}

}  // namespace

bool holds_measurements(const AVFrame& frame) {
  const AVPixFmtDescriptor& format = format_of(frame);
  return format.nb_components == 1 && !(format.flags & AV_PIX_FMT_FLAG_FLOAT) &&
         format.comp[0].depth > 10 && format.comp[0].depth <= 16;
}

GreyRange::GreyRange(const AVFrame& frame, const std::vector<double>& chosen)
    : black_(chosen.empty() ? 0 : chosen.front()),
      white_(chosen.empty() ? (1 << format_of(frame).comp[0].depth) - 1 : chosen.back()) {
  if (black_ == white_) throw UsageError("a range is two different values");
}

std::string GreyRange::name() const { return fmt::format("band 1, {} to {}", black_, white_); }

std::uint8_t GreyRange::grey_of(std::uint16_t value) const {
  const double grey = 255 / (white_ - black_) * (value - black_);
  return static_cast<std::uint8_t>(std::clamp(grey + 0.5, 0.0, 255.0));
}

Owned<AVFrame> GreyRange::apply(const AVFrame& frame) const {
  auto shown = own(av_frame_alloc());
  shown->width = frame.width;
  shown->height = frame.height;
  shown->format = AV_PIX_FMT_GRAY8;
  shown->color_range = AVCOL_RANGE_JPEG;
  if (av_frame_get_buffer(shown.get(), 0) < 0) throw std::bad_alloc();
  const std::vector<std::uint16_t> values = values_of(frame);
  for (std::ptrdiff_t y = 0; y < frame.height; ++y) {
    const std::uint16_t* row = &values[y * frame.width];
    std::transform(row, row + frame.width, shown->data[0] + y * shown->linesize[0],
                   [range = *this](std::uint16_t value) { return range.grey_of(value); });
  }
  return shown;
}

std::optional<std::string> GreyRange::warning_for(const AVFrame& frame) const {
  std::vector<std::uint16_t> values = values_of(frame);
  std::ranges::sort(values);
  const std::size_t dead = values.size() / 200;  // a sensor has some pixels that are stuck
  const std::uint16_t low = values[dead];
  const std::uint16_t high = values[values.size() - 1 - dead];
  if (low == high || grey_of(high) - grey_of(low) >= kLeastSpread) return std::nullopt;
  return fmt::format(
      "it is nearly flat as shown ({}), since its first frame runs from {} to {}; --range sets the "
      "values of black and white",
      name(), low, high);
}

}  // namespace quadrat::video
