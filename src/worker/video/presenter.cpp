#include "worker/video/presenter.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "worker/video/picture.h"
#include "worker/video/tone_map.h"

namespace quadrat::video {
namespace {

constexpr double kMostOblongPixel = 8;  // beyond this, the file's header is wrong

const std::uint8_t* side_data(const AVStream& stream, AVPacketSideDataType type, std::size_t size) {
  const AVPacketSideData* found = av_packet_side_data_get(
      stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data, type);
  return found != nullptr && found->size >= size ? found->data : nullptr;
}

Presenter::Orientation orientation_of(const AVFrame& frame) {
  const AVFrameSideData* display = av_frame_get_side_data(&frame, AV_FRAME_DATA_DISPLAYMATRIX);
  std::array<std::int32_t, 9> matrix{};  // (x, y) goes to (m0 x + m3 y, m1 x + m4 y)
  if (display == nullptr || display->size < sizeof matrix) return {};
  std::memcpy(matrix.data(), display->data, sizeof matrix);
  if (std::llabs(matrix[1]) > std::llabs(matrix[0])) return {true, matrix[3] < 0, matrix[1] < 0};
  return {false, matrix[0] < 0, matrix[4] < 0};
}

Size transposed_if(bool condition, Size size) {
  return condition ? Size{size.height, size.width} : size;
}

bool is_interlaced(const AVFrame& frame) { return (frame.flags & AV_FRAME_FLAG_INTERLACED) != 0; }

std::optional<HdrTransfer> hdr_transfer(const AVFrame& frame) {
  if (frame.color_trc == AVCOL_TRC_SMPTE2084) return HdrTransfer::pq;
  if (frame.color_trc == AVCOL_TRC_ARIB_STD_B67) return HdrTransfer::hlg;
  return std::nullopt;
}

const std::uint8_t* row_of(const AVFrame& frame, int plane, int y) {
  return frame.data[plane] + std::ptrdiff_t{y} * frame.linesize[plane];
}

// From planes of green, blue and red.
void pack_row(const AVFrame& planar, int y, Bytes& rgb) {
  const std::uint8_t* green = row_of(planar, 0, y);
  const std::uint8_t* blue = row_of(planar, 1, y);
  const std::uint8_t* red = row_of(planar, 2, y);
  std::uint8_t* out = rgb.data();
  for (int x = 0, width = planar.width; x < width; ++x) {
    *out++ = red[x];
    *out++ = green[x];
    *out++ = blue[x];
  }
}

// Copies row `y` of the stored picture to its place in the upright one.
void place_row(const std::uint8_t* row, int y, Presenter::Orientation orientation, Image& upright) {
  const auto [width, height] = upright.size;
  const std::ptrdiff_t right = orientation.mirrored_x ? -3 : 3;
  const std::ptrdiff_t down = orientation.mirrored_y ? -3 * width : 3 * width;
  const std::ptrdiff_t corner =
      (right < 0 ? -right * (width - 1) : 0) + (down < 0 ? -down * (height - 1) : 0);
  const std::ptrdiff_t start = corner + y * (orientation.transposed ? right : down);
  const std::ptrdiff_t step = orientation.transposed ? down : right;
  const int length = orientation.transposed ? height : width;
  for (int x = 0; x < length; ++x) std::memcpy(&upright.rgb[start + x * step], row + 3 * x, 3);
}

Owned<AVFrame> scale(SwsContext& scaler, const AVFrame& view, Size size, AVPixelFormat format) {
  auto scaled = own(av_frame_alloc());
  scaled->width = size.width;
  scaled->height = size.height;
  scaled->format = format;
  if (format == AV_PIX_FMT_YUV444P) {
    scaled->color_range = AVCOL_RANGE_MPEG;
    // Another matrix would cost a detour through RGB.
    if (view.colorspace != AVCOL_SPC_RGB) scaled->colorspace = view.colorspace;
  }
  check(sws_scale_frame(&scaler, scaled.get(), &view), "its pixels cannot be converted");
  return scaled;
}

}  // namespace

Presenter::Presenter(const Demuxer& demuxer, const AVFrame& first, const std::vector<double>& range)
    : orientation_(orientation_of(first)) {
  if (!range.empty()) range_.emplace(first, range);
  if (const auto* crop = side_data(demuxer.stream(), AV_PKT_DATA_FRAME_CROPPING, sizeof crop_)) {
    for (std::size_t side = 0; side < crop_.size(); ++side) crop_[side] = AV_RL32(crop + 4 * side);
  }
  const AVRational declared = demuxer.stream().sample_aspect_ratio;
  double aspect = av_q2d(declared.num > 0 ? declared : first.sample_aspect_ratio);
  if (std::isnan(aspect) || aspect < 1 / kMostOblongPixel || aspect > kMostOblongPixel) aspect = 1;
  const auto view = view_of(first, 1);
  const int width = std::max(1, static_cast<int>(std::lround(view->width * aspect)));
  size_ = transposed_if(orientation_.transposed, {width, view->height});

  image_scaler_->flags = SWS_BICUBIC | SWS_FULL_CHR_H_INT | SWS_ACCURATE_RND;
  image_scaler_->scaler_params[0] = 0;  // Catmull-Rom, as for pictures
  image_scaler_->scaler_params[1] = 0.5;
  glimpse_scaler_->flags = SWS_AREA;
  glimpse_scaler_->dither = SWS_DITHER_NONE;
}

// Every `row_step`th row of the cropped frame, without a copy, and with nothing that would make
// swscale manage colours or scale the fields apart.
Owned<AVFrame> Presenter::view_of(const AVFrame& frame, int row_step) const {
  auto view = own(av_frame_clone(&frame));
  view->crop_top = crop_[0];
  view->crop_bottom = crop_[1];
  view->crop_left = crop_[2];
  view->crop_right = crop_[3];
  av_frame_apply_cropping(view.get(), AV_FRAME_CROP_UNALIGNED);  // ignores an impossible crop
  if (row_step > 1 && view->height >= 4 * row_step) {
    view->height = view->height / row_step / 2 * 2;
    for (int& bytes : view->linesize) bytes *= row_step;
  }
  view->flags &= ~AV_FRAME_FLAG_INTERLACED;
  view->color_trc = AVCOL_TRC_UNSPECIFIED;
  view->color_primaries = AVCOL_PRI_UNSPECIFIED;
  if (!sws_test_colorspace(view->colorspace, 0)) view->colorspace = AVCOL_SPC_UNSPECIFIED;
  av_frame_side_data_free(&view->side_data, &view->nb_side_data);
  return range_ && holds_measurements(frame) ? range_->apply(*view) : std::move(view);
}

Image Presenter::image(const AVFrame& frame, Size scaled) {
  const Size stored = transposed_if(orientation_.transposed, scaled);
  const auto transfer = hdr_transfer(frame);
  // swscale gives the same values in planes as in packed RGB, but only there with vector code.
  const auto rgb = scale(*image_scaler_, *view_of(frame, is_interlaced(frame) ? 2 : 1), stored,
                         transfer ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_GBRP);
  Image upright{.size = scaled, .rgb = Bytes(3 * scaled.area())};
  Bytes row(3 * stored.width);
  for (int y = 0; y < stored.height; ++y) {
    if (transfer) {
      const auto* hdr = reinterpret_cast<const std::uint16_t*>(row_of(*rgb, 0, y));
      tone_map(*transfer, {hdr, row.size()}, row);
    } else {
      pack_row(*rgb, y, row);
    }
    place_row(row.data(), y, orientation_, upright);
  }
  return upright;
}

Glimpse Presenter::glimpse(const AVFrame& frame) {
  // A few rows for each of its own are enough, and reading all would cost as much as decoding them.
  const int row_step = std::max(1, frame.height / (4 * Glimpse::kHeight));
  const auto small = scale(*glimpse_scaler_, *view_of(frame, row_step),
                           {Glimpse::kWidth, Glimpse::kHeight}, AV_PIX_FMT_YUV444P);
  std::array<Glimpse::Plane, 3> planes{};
  for (int plane = 0; plane < 3; ++plane) {
    for (int y = 0; y < Glimpse::kHeight; ++y) {
      std::copy_n(row_of(*small, plane, y), Glimpse::kWidth, &planes[plane][y * Glimpse::kWidth]);
    }
  }
  return {planes[0], planes[1], planes[2]};
}

Size Picture::size() const { return presenter->size(); }
Image Picture::image(Size scaled) const { return presenter->image(*frame, scaled); }
Glimpse Picture::glimpse() const { return presenter->glimpse(*frame); }

}  // namespace quadrat::video
