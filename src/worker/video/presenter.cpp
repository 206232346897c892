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

bool has_alpha(const AVFrame& frame) {
  const auto* format = av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  return (format->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

// A file that names no primaries most likely has those of its matrix, or else of its curve.
AVColorPrimaries primaries_of(const AVFrame& frame) {
  if (av_csp_primaries_desc_from_id(frame.color_primaries) != nullptr) return frame.color_primaries;
  if (frame.colorspace == AVCOL_SPC_BT709) return AVCOL_PRI_BT709;
  const bool is_wide = frame.colorspace == AVCOL_SPC_BT2020_NCL ||
                       frame.colorspace == AVCOL_SPC_BT2020_CL || is_hdr(frame.color_trc);
  return is_wide ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
}

// The nearest matrix that swscale knows.
AVColorSpace known_matrix(AVColorSpace matrix) {
  if (matrix == AVCOL_SPC_BT2020_CL) return AVCOL_SPC_BT2020_NCL;
  return sws_test_colorspace(matrix, 0) != 0 ? matrix : AVCOL_SPC_UNSPECIFIED;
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

const std::uint16_t* deep_row_of(const AVFrame& frame, int plane, int y) {
  return reinterpret_cast<const std::uint16_t*>(row_of(frame, plane, y));
}

// From full-range planes of Y, Cg and Co, a matrix that swscale lacks.
void unmix_row(const AVFrame& planar, int y, std::span<std::uint16_t> rgb) {
  constexpr int kNeutral = 1 << 15;
  const auto clamped = [](int value) {
    return static_cast<std::uint16_t>(std::clamp(value, 0, 65535));
  };
  for (int x = 0; x < planar.width; ++x) {
    const int luma = deep_row_of(planar, 0, y)[x];
    const int green = deep_row_of(planar, 1, y)[x] - kNeutral;
    const int orange = deep_row_of(planar, 2, y)[x] - kNeutral;
    rgb[3 * x] = clamped(luma - green + orange);
    rgb[3 * x + 1] = clamped(luma + green);
    rgb[3 * x + 2] = clamped(luma - green - orange);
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
  if (format == AV_PIX_FMT_YUV444P || format == AV_PIX_FMT_YUV444P16) {
    scaled->color_range = format == AV_PIX_FMT_YUV444P ? AVCOL_RANGE_MPEG : AVCOL_RANGE_JPEG;
    // Another matrix would cost a detour through RGB.
    if (view.colorspace != AVCOL_SPC_RGB) scaled->colorspace = view.colorspace;
  }
  check(sws_scale_frame(&scaler, scaled.get(), &view), "its pixels cannot be converted");
  return scaled;
}

}  // namespace

Presenter::Presenter(const Demuxer& demuxer, const AVFrame& first, const std::vector<double>& range)
    : is_animation_(demuxer.is_animation()), orientation_(orientation_of(first)) {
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

// What is transparent in an animation is white, as in a picture.
Owned<AVFrame> Presenter::on_white(const AVFrame& frame) const {
  auto flat = scale(*unpacker_, frame, {frame.width, frame.height}, AV_PIX_FMT_RGBA);
  check(av_frame_make_writable(flat.get()), "its pixels cannot be converted");
  for (std::ptrdiff_t y = 0; y < flat->height; ++y) {
    std::uint8_t* pixel = flat->data[0] + y * flat->linesize[0];
    for (int x = 0; x < flat->width; ++x, pixel += 4) {
      if (pixel[3] == 255) continue;
      for (int c = 0; c < 3; ++c) pixel[c] = 255 - ((255 - pixel[c]) * pixel[3] + 127) / 255;
    }
  }
  flat->format = AV_PIX_FMT_RGB0;
  return flat;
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
  view->colorspace = known_matrix(view->colorspace);
  av_frame_side_data_free(&view->side_data, &view->nb_side_data);
  if (is_animation_ && has_alpha(frame)) return on_white(*view);
  return range_ && holds_measurements(frame) ? range_->apply(*view) : std::move(view);
}

Image Presenter::image(const AVFrame& frame, Size scaled) {
  const Size stored = transposed_if(orientation_.transposed, scaled);
  const ToneMap tone_map(primaries_of(frame), frame.color_trc);
  const bool is_ycgco = frame.colorspace == AVCOL_SPC_YCGCO;
  // swscale gives the same values in planes as in packed RGB, but only there with vector code.
  AVPixelFormat format = tone_map.changes_colours() ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_GBRP;
  if (is_ycgco) format = AV_PIX_FMT_YUV444P16;
  const auto pixels =
      scale(*image_scaler_, *view_of(frame, is_interlaced(frame) ? 2 : 1), stored, format);
  Image upright{.size = scaled, .rgb = Bytes(3 * scaled.area())};
  Bytes row(3 * stored.width);
  std::vector<std::uint16_t> unmixed(is_ycgco ? row.size() : 0);
  for (int y = 0; y < stored.height; ++y) {
    if (is_ycgco) {
      unmix_row(*pixels, y, unmixed);
      tone_map.apply(unmixed, row);
    } else if (tone_map.changes_colours()) {
      tone_map.apply({deep_row_of(*pixels, 0, y), row.size()}, row);
    } else {
      pack_row(*pixels, y, row);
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
