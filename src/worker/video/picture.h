#pragma once

#include <memory>

#include "quadrat/base/image.h"
#include "worker/video/glimpse.h"

struct AVFrame;

namespace quadrat::video {

class Presenter;

// A decoded frame, which becomes pixels only on request. Copies share it. The pictures of one video
// share their scalers too, so use them on one thread at a time.
struct Picture {
  double time = 0;       // seconds from the first frame
  bool damaged = false;  // it, or a frame that it was predicted from, had errors
  std::shared_ptr<const AVFrame> frame;
  std::shared_ptr<Presenter> presenter;

  // Upright, with square pixels; the same for every frame of a video.
  Size size() const;

  // As a player shows it, scaled to `scaled`.
  Image image(Size scaled) const;

  Glimpse glimpse() const;
};

}  // namespace quadrat::video
