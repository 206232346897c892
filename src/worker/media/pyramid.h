#pragma once

#include <cstddef>
#include <vector>

#include "worker/media/colour.h"
#include "worker/media/pixels.h"
#include "worker/media/source.h"

namespace quadrat::media {

// A file that can be decoded at one or more resolutions: a JPEG's DCT scales, a HEIF's thumbnail, a
// raster's overviews. Each read uses the smallest that has enough pixels.
class Pyramid : public PixelSource {
 public:
  const MediaInfo& info() const final { return info_; }
  Image read(Region region, Size out) final;
  Image overview(int side) override;  // warns if measurements come out nearly flat
  void scan(int unit, int threads, const UseWindow& use) final;

 protected:
  struct Level {
    Size size;  // upright; every level spans the whole picture
    Size block;
    double headroom = 1;  // used only for results that are this many times smaller still
    int parts_read = 0;
    Image kept;
  };

  explicit Pyramid(OpenOptions options) : options_(std::move(options)) {}

  // The upright pixels of a region of a level, before `profile_` is applied.
  virtual Image decode(std::size_t level, const Region& region) = 0;

  // Adds a warning, unless it has been given.
  void warn(std::string warning);

  OpenOptions options_;
  MediaInfo info_;
  std::vector<Level> levels_;  // from the full size down
  ColourProfile profile_;
  Orientation orientation_;  // tells in which order the windows are stored

 private:
  void decode_each(std::size_t level, std::vector<Region> windows, int threads,
                   const UseWindow& use);
  Image as_shown(Image decoded) const;
  Image read_level(std::size_t level, Box box, Size out);
  Image decode_or_recall(std::size_t level, const Region& region);
  Image decode_reduced(std::size_t level, const Region& region, int factor);

  Image summary_;  // a reduced copy of the last level, if that is large and was needed
};

// A picture made for the eye, in which transparency is part of the look.
class Photo : public Pyramid {
 public:
  Image overview(int side) final;

 protected:
  using Pyramid::Pyramid;
};

}  // namespace quadrat::media
