#pragma once

#include <gdal.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "worker/media/tone_curve.h"

namespace quadrat::media {

// The numbers of the bands that are not declared as transparency.
std::vector<int> data_bands(GDALDatasetH dataset);

// Whether those are just red, green and blue.
bool is_rgb(GDALDatasetH dataset);

// How a band's stored values become its measurements.
struct Scaling {
  double scale = 1;
  double offset = 0;

  double operator()(double stored) const { return stored * scale + offset; }
  bool operator==(const Scaling&) const = default;
};

// As the file declares it.
Scaling scaling_of(GDALRasterBandH band);

// How far a file is taken at its word.
enum class Content {
  photo,         // wholly
  measurements,  // its alpha band may be near infrared
  scene,         // also, it lies on Earth, and may have a collar that it does not declare
};

// Turns a raster's bands into colours and a mask: by its palette, as they are, or by a tone curve.
class BandRenderer {
 public:
  // Throws if the settings name a band that the raster lacks.
  BandRenderer(GDALDatasetH dataset, Content content, const ExtractSettings& settings);

  // A window of the raster that this was made for, or of one of its overviews.
  Image render(GDALDatasetH dataset, const Region& window, int threads) const;

  // For MediaInfo::rendering and MediaInfo::bands.
  const std::string& description() const { return description_; }
  int band_count() const { return band_count_; }

  // The value that is taken for a gap, though the file does not say so.
  std::optional<float> assumed_nodata() const {
    return is_nodata_assumed_ ? nodata_ : std::nullopt;
  }

 private:
  using Colour = std::array<std::uint8_t, 4>;

  // What one of the shown bands needs to become grey levels.
  struct Channel {
    Scaling scaling;
    Bytes greys;  // at every value of an integer type; empty for values that are shown as they are
  };

  void use_palette(GDALColorTableH table);
  void use_curve(GDALDatasetH dataset, const std::vector<double>& range);
  template <class Value>
  std::vector<Value> read(GDALDatasetH dataset, const Region& window) const;
  template <class Value>
  void paint(GDALDatasetH dataset, const Region& window, int threads, Image& image) const;
  template <class Value>
  bool has_data(const Value* pixel) const;
  template <class Value>
  std::uint8_t grey_of(const Value* pixel, int channel) const;
  void apply_mask(GDALDatasetH dataset, const Region& window, Image& image) const;

  std::vector<int> bands_;  // one or three
  int band_count_ = 0;
  GDALDataType type_;  // as read: Byte, UInt16, Float32 or CFloat32
  std::optional<float> nodata_;
  bool is_nodata_assumed_ = false;
  int alpha_band_ = 0;
  std::vector<Colour> palette_;
  std::optional<ToneCurve> curve_;  // none for 8-bit values that are shown as they are
  std::array<Channel, 3> channels_;
  std::string description_;
};

}  // namespace quadrat::media
