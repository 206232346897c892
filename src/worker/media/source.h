#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "quadrat/base/error.h"
#include "quadrat/records/record.h"
#include "worker/media/encode.h"
#include "worker/media/pixels.h"
#include "worker/media/resize.h"
#include "worker/media/windows.h"

namespace quadrat::media {

// A picture that can be read in part and at any scale, without ever being in memory as a whole.
// One thread at a time may use it.
class PixelSource {
 public:
  PixelSource() = default;
  PixelSource(const PixelSource&) = delete;
  PixelSource& operator=(const PixelSource&) = delete;
  virtual ~PixelSource() = default;

  // Reading may add warnings.
  virtual const MediaInfo& info() const = 0;

  // `region`, which must lie within the picture, scaled to `out`. Pixels without data are white.
  virtual Image read(Region region, Size out) = 0;

  // The whole picture as a viewer shows it, fitted within `side` pixels and never enlarged.
  virtual Image overview(int side) { return read(whole(), fit_within(info().size, side)); }

  // Passes on the whole picture at full resolution, in windows whose edges are multiples of `unit`
  // and in the order that is quickest. `use` is called one at a time, but not always on this
  // thread. An overview that follows need not decode a large picture again.
  virtual void scan(int unit, int threads, const UseWindow& use);

  // From the picture that a catalogue of format 1 knew to this one.
  virtual Orientation turn_since_format_1() const { return {}; }

  Region whole() const { return {0, 0, info().size.width, info().size.height}; }
};

// No decoder knows the file's content. It may still be a video.
class NotAPicture : public Error {
 public:
  using Error::Error;
};

struct OpenOptions {
  int threads = 1;
  std::function<void(double fraction)> on_progress;  // called during a long read
  int page = 1;
};

// Opens a photo or a raster, going by its content. The messages of errors, here and in reading,
// give the cause alone, since callers list them beside the path.
std::unique_ptr<PixelSource> open_picture(const std::filesystem::path& path,
                                          const ExtractSettings& settings,
                                          const OpenOptions& options = {});

// Pixels that are already in memory. The size in `info` is replaced by the image's.
std::unique_ptr<PixelSource> source_of(Image image, MediaInfo info = {});

}  // namespace quadrat::media
