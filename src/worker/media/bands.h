#pragma once

#include <gdal.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "worker/media/tone_curve.h"

namespace quadrat::media {

// The numbers of the bands that are not transparency.
std::vector<int> data_bands(GDALDatasetH dataset);

// Whether those are just red, green and blue.
bool is_rgb(GDALDatasetH dataset);

// Turns a raster's bands into colours and a mask: by its palette, as they are, or by a tone curve.
class BandRenderer {
 public:
  // Throws if the settings name a band that the raster lacks.
  BandRenderer(GDALDatasetH dataset, const ExtractSettings& settings);

  // A window of the raster that this was made for, or of one of its overviews.
  Image render(GDALDatasetH dataset, const Region& window, int threads) const;

  // For MediaInfo::rendering.
  const std::string& description() const { return description_; }

 private:
  using Colour = std::array<std::uint8_t, 4>;

  template <class Value>
  void paint(GDALDatasetH dataset, const Region& window, int threads, Image& image) const;
  template <class Value>
  bool has_data(const Value* pixel) const;
  template <class Value>
  std::uint8_t grey_of(Value value) const;
  void apply_mask(GDALDatasetH dataset, const Region& window, Image& image) const;

  std::vector<int> bands_;  // one or three
  GDALDataType type_;       // as read: Byte, UInt16 or Float32
  std::optional<float> nodata_;
  int alpha_band_ = 0;
  std::vector<Colour> palette_;
  std::optional<ToneCurve> curve_;  // none for 8-bit values that are shown as they are
  Bytes greys_;                     // the curve at every value of an integer type
  std::string description_;
};

}  // namespace quadrat::media
