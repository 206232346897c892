#pragma once

#include "worker/video/demuxer.h"
#include "worker/video/glimpse.h"
#include "worker/video/measurements.h"

namespace quadrat::video {

// Does what a player does between decoder and screen: crops, deinterlaces, scales, converts
// colours and turns the picture upright.
class Presenter {
 public:
  // `range` is that of ReadOptions.
  Presenter(const Demuxer& demuxer, const AVFrame& first, const std::vector<double>& range);

  Size size() const { return size_; }
  Image image(const AVFrame& frame, Size scaled);
  Glimpse glimpse(const AVFrame& frame);

  // From the stored picture to the upright one: first transposed, then mirrored.
  struct Orientation {
    bool transposed = false;
    bool mirrored_x = false;
    bool mirrored_y = false;
  };

 private:
  Owned<AVFrame> on_white(const AVFrame& frame) const;
  Owned<AVFrame> view_of(const AVFrame& frame, int row_step) const;

  std::array<std::uint32_t, 4> crop_{};  // top, bottom, left, right
  bool is_animation_;
  Orientation orientation_;
  Size size_;
  std::optional<GreyRange> range_;
  Owned<SwsContext> unpacker_ = own(sws_alloc_context());
  Owned<SwsContext> image_scaler_ = own(sws_alloc_context());
  Owned<SwsContext> glimpse_scaler_ = own(sws_alloc_context());
};

}  // namespace quadrat::video
