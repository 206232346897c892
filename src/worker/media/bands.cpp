#include "worker/media/bands.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "base/parallel.h"
#include "base/text.h"
#include "quadrat/base/error.h"
#include "worker/media/gaps.h"
#include "worker/media/gdal.h"
#include "worker/media/pixels.h"
#include "worker/media/samples.h"

namespace quadrat::media {
namespace {

// Programs disagree on the last digits of the ±3.4e38 that they write for a gap.
constexpr float kLargestMeasurement = 1e37F;

// The first band with that meaning, or 0.
int find_band(GDALDatasetH dataset, GDALColorInterp meaning) {
  for (int band = 1; band <= GDALGetRasterCount(dataset); ++band) {
    if (GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, band)) == meaning) return band;
  }
  return 0;
}

std::vector<int> named_colours(GDALDatasetH dataset) {
  std::vector<int> bands{find_band(dataset, GCI_RedBand), find_band(dataset, GCI_GreenBand),
                         find_band(dataset, GCI_BlueBand)};
  if (std::ranges::count(bands, 0) > 0) bands.clear();
  return bands;
}

std::vector<int> choose_bands(GDALDatasetH dataset, const std::vector<int>& wanted) {
  if (!wanted.empty()) {
    if (wanted.size() != 1 && wanted.size() != 3) throw UsageError("choose one band or three");
    for (const int band : wanted) {
      if (band < 1 || band > GDALGetRasterCount(dataset)) {
        throw Error("it has no band {}, only {} bands", band, GDALGetRasterCount(dataset));
      }
    }
    return wanted;
  }
  if (auto colours = named_colours(dataset); !colours.empty()) return colours;
  std::vector<int> bands = data_bands(dataset);
  bands.resize(bands.size() >= 3 ? 3 : 1, 1);
  return bands;
}

std::optional<float> nodata_of(GDALRasterBandH band) {
  int is_set = 0;
  const double value = GDALGetRasterNoDataValue(band, &is_set);
  if (is_set == 0) return std::nullopt;
  // Doubles beyond a float's range are read as infinite, which has no data anyway.
  constexpr double kLargest = std::numeric_limits<float>::max();
  return static_cast<float>(std::clamp(value, -kLargest, kLargest));
}

// What all but a hundredth of the positive measurements stay under; 0 if none is found.
double bright_end(const std::vector<GDALRasterBandH>& bands) {
  constexpr std::size_t kEnough = 1000;
  std::vector<double> found;
  // The finer grid is for a scene that is mostly gaps.
  for (const int cells : {4, 32}) {
    if (found.size() >= kEnough) break;
    for (GDALRasterBandH band : bands) {
      const Scaling scaling = scaling_of(band);
      const std::optional<float> nodata = nodata_of(band);
      for (const float value : values_across(band, cells)) {
        if (value == nodata || std::ranges::count(kUsualFills, value) > 0) continue;
        if (scaling(value) > 0 && value < kLargestMeasurement) found.push_back(scaling(value));
      }
    }
  }
  if (found.empty()) return 0;
  const auto bright = found.begin() + std::ssize(found) * 99 / 100;
  std::ranges::nth_element(found, bright);
  return *bright;
}

// Colours come in three conventions, so far apart that the scenes of a sensor agree on theirs.
ToneCurve curve_of_measured_colours(const std::vector<GDALRasterBandH>& bands) {
  const double bright = bright_end(bands);
  if (bright <= 16) return ToneCurve::standard(Convention::reflectance);
  if (bright <= 270) return {0, 255};  // resampling overshoots
  return ToneCurve::standard(Convention::counts);
}

// Whoever packed measurements into 8 bits has chosen their range already.
ToneCurve curve_of_bytes(const std::vector<GDALRasterBandH>& bands) {
  const bool is_signed = GDALGetRasterDataType(bands.front()) == GDT_Int8;
  const double bits = parse_number(metadata(bands.front(), "NBITS", "IMAGE_STRUCTURE")).value_or(8);
  std::vector<double> ends;
  for (GDALRasterBandH band : bands) {
    const Scaling scaling = scaling_of(band);
    ends.push_back(scaling(is_signed ? -128 : 0));
    ends.push_back(scaling(is_signed ? 127 : std::exp2(std::clamp(bits, 1.0, 8.0)) - 1));
  }
  const auto [black, white] = std::ranges::minmax(ends);
  // Products pack fractions in slightly different ways, which should look alike.
  if (std::abs(black) <= 0.1 && std::abs(white - 1) <= 0.1) return {0, 1};
  return {black, white};
}

ToneCurve choose_curve(const std::vector<GDALRasterBandH>& bands,
                       const std::vector<double>& range) {
  if (!range.empty()) {
    if (range.size() != 2 || range[0] == range[1])
      throw UsageError("a range is two different values");
    return {range[0], range[1]};
  }
  const GDALDataType type = GDALGetRasterDataType(bands.front());
  if (type == GDT_Byte || type == GDT_Int8) return curve_of_bytes(bands);
  const Scaling scaling = scaling_of(bands.front());
  const bool is_float = GDALDataTypeIsFloating(type) != 0;
  const bool is_count = !is_float && scaling == Scaling();
  if (bands.size() == 3) {
    return is_count ? ToneCurve::standard(Convention::colour_integers)
                    : curve_of_measured_colours(bands);
  }
  // One band's values settle nothing: a plain's elevations pass for an index, a hill's for kelvins.
  if (is_float) return ToneCurve::standard(Convention::grey_floats);
  if (is_count) return ToneCurve::standard(Convention::grey_integers);
  const bool stays_small = std::max(std::abs(scaling(0)), std::abs(scaling(65535))) < 100;
  return ToneCurve::standard(stays_small ? Convention::fractions : Convention::quantities);
}

// A range is in the units that the band declares, unless its middle is past all that it can hold.
bool is_of_stored_values(const std::vector<double>& range, GDALRasterBandH band) {
  if (range.empty()) return false;
  const double largest = GDALAdjustValueToDataType(
      GDALGetRasterDataType(band), std::numeric_limits<float>::max(), nullptr, nullptr);
  const Scaling scaling = scaling_of(band);
  return (range.front() + range.back()) / 2 > std::max(scaling(0), scaling(largest));
}

GDALDataType type_to_read(GDALDataType stored) {
  if (stored == GDT_Byte || stored == GDT_UInt16) return stored;
  return GDALDataTypeIsComplex(stored) != 0 ? GDT_CFloat32 : GDT_Float32;
}

// Band after band for each pixel.
void read_bands(GDALDatasetH dataset, std::vector<int> bands, const Region& window,
                GDALDataType type, void* out) {
  const auto count = static_cast<int>(bands.size());
  const int bytes = GDALGetDataTypeSizeBytes(type);
  check_read(GDALDatasetRasterIOEx(dataset, GF_Read, window.x, window.y, window.width,
                                   window.height, out, window.width, window.height, type, count,
                                   bands.data(), count * bytes, 0, bytes, nullptr));
}

}  // namespace

std::vector<int> data_bands(GDALDatasetH dataset) {
  std::vector<int> bands;
  for (int band = 1; band <= GDALGetRasterCount(dataset); ++band) {
    const auto meaning = GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset, band));
    if (meaning != GCI_AlphaBand) bands.push_back(band);
  }
  return bands;
}

bool is_rgb(GDALDatasetH dataset) {
  return data_bands(dataset).size() == 3 && !named_colours(dataset).empty();
}

Scaling scaling_of(GDALRasterBandH band) {
  const Scaling declared{GDALGetRasterScale(band, nullptr), GDALGetRasterOffset(band, nullptr)};
  return declared.scale != 0 && std::isfinite(declared(1)) ? declared : Scaling();
}

BandRenderer::BandRenderer(GDALDatasetH dataset, Content content, const ExtractSettings& settings)
    : band_count_(GDALGetRasterCount(dataset)),
      type_(type_to_read(GDALGetRasterDataType(GDALGetRasterBand(dataset, 1)))),
      alpha_band_(find_band(dataset, GCI_AlphaBand)) {
  if (alpha_band_ != 0 && content != Content::photo &&
      !is_transparency(GDALGetRasterBand(dataset, alpha_band_))) {
    alpha_band_ = 0;
  }
  if (alpha_band_ != 0) --band_count_;

  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  GDALColorTableH table = GDALGetRasterColorTable(first);
  if (table != nullptr && (type_ == GDT_Byte || type_ == GDT_UInt16)) {
    use_palette(table);
  } else if (type_ == GDT_Byte && band_count_ == 3 && is_rgb(dataset) &&
             scaling_of(first) == Scaling()) {
    bands_ = named_colours(dataset);
  } else {
    bands_ = choose_bands(dataset, band_count_ > 1 ? settings.bands : std::vector<int>());
    use_curve(dataset, settings.range);
  }
  // Choosing the band says that it is not transparency.
  if (std::ranges::count(bands_, alpha_band_) > 0) alpha_band_ = 0;

  GDALRasterBandH shown = GDALGetRasterBand(dataset, bands_.front());
  nodata_ = nodata_of(shown);
  const bool declares_gaps =
      nodata_ || alpha_band_ != 0 || GDALGetMaskFlags(shown) == GMF_PER_DATASET;
  if (content == Content::scene && !declares_gaps && palette_.empty()) {
    nodata_ = undeclared_nodata(dataset, bands_);
    is_nodata_assumed_ = true;
  }
}

void BandRenderer::use_palette(GDALColorTableH table) {
  bands_ = {1};
  palette_.resize(type_ == GDT_Byte ? 1 << 8 : 1 << 16, {0, 0, 0, 255});
  for (int i = 0; i < std::min<int>(GDALGetColorEntryCount(table), palette_.size()); ++i) {
    const GDALColorEntry& entry = *GDALGetColorEntry(table, i);
    std::ranges::copy(std::array{entry.c1, entry.c2, entry.c3, entry.c4}, palette_[i].begin());
  }
}

void BandRenderer::use_curve(GDALDatasetH dataset, const std::vector<double>& range) {
  std::vector<GDALRasterBandH> shown(bands_.size());
  std::ranges::transform(bands_, shown.begin(),
                         [&](int number) { return GDALGetRasterBand(dataset, number); });
  const ToneCurve& curve = curve_.emplace(choose_curve(shown, range));
  description_ = fmt::format("{} {}, {}", bands_.size() == 1 ? "band" : "bands",
                             fmt::join(bands_, ","), curve.name());
  const bool is_scaled = !is_of_stored_values(range, shown.front());
  for (std::size_t i = 0; i < bands_.size(); ++i) {
    auto& [scaling, greys] = channels_[i];
    if (is_scaled) scaling = scaling_of(shown[i]);
    if (i > 0 && scaling == channels_[0].scaling) {
      greys = channels_[0].greys;
    } else if (type_ == GDT_Byte || type_ == GDT_UInt16) {
      greys.resize(type_ == GDT_Byte ? 1 << 8 : 1 << 16);
      for (std::size_t value = 0; value < greys.size(); ++value)
        greys[value] = curve(scaling(value));
    }
  }
}

Image BandRenderer::render(GDALDatasetH dataset, const Region& window, int threads) const {
  Image image{window.size(), Bytes(window.size().area() * 3)};
  if (!curve_ && palette_.empty() && !nodata_) {
    read_bands(dataset, bands_, window, GDT_Byte, image.rgb.data());
  } else if (type_ == GDT_Byte) {
    paint<std::uint8_t>(dataset, window, threads, image);
  } else if (type_ == GDT_UInt16) {
    paint<std::uint16_t>(dataset, window, threads, image);
  } else {
    paint<float>(dataset, window, threads, image);
  }
  apply_mask(dataset, window, image);
  settle_mask(image);
  return image;
}

// Band after band for each pixel. A radar's complex samples come as their magnitudes.
template <class Value>
std::vector<Value> BandRenderer::read(GDALDatasetH dataset, const Region& window) const {
  std::vector<Value> values(window.size().area() * bands_.size());
  if (type_ != GDT_CFloat32) {
    read_bands(dataset, bands_, window, type_, values.data());
    return values;
  }
  std::vector<std::complex<float>> samples(values.size());
  read_bands(dataset, bands_, window, type_, samples.data());
  std::ranges::transform(samples, values.begin(), [&](std::complex<float> sample) {
    return nodata_ && sample == *nodata_ ? *nodata_ : std::abs(sample);
  });
  return values;
}

template <class Value>
void BandRenderer::paint(GDALDatasetH dataset, const Region& window, int threads,
                         Image& image) const {
  const std::size_t count = bands_.size();
  const std::vector<Value> values = read<Value>(dataset, window);
  image.valid.resize(window.size().area());
  parallel_for(window.height, threads, [&](std::size_t y) {
    for (std::size_t i = y * window.width; i < (y + 1) * window.width; ++i) {
      const Value* pixel = &values[i * count];
      if (!has_data(pixel)) continue;
      Colour colour{0, 0, 0, 255};
      if (!palette_.empty()) {
        colour = palette_[static_cast<std::size_t>(pixel[0])];
      } else if (count == 1) {
        colour[0] = colour[1] = colour[2] = grey_of(pixel, 0);
      } else {
        colour = {grey_of(pixel, 0), grey_of(pixel, 1), grey_of(pixel, 2), 255};
      }
      std::copy_n(colour.begin(), 3, &image.rgb[3 * i]);
      image.valid[i] = colour[3];
    }
  });
}

// One band at the nodata value is an ordinary dark colour; all of them are a gap.
template <class Value>
bool BandRenderer::has_data(const Value* pixel) const {
  bool any = false;
  for (std::size_t band = 0; band < bands_.size(); ++band) {
    const float value = pixel[band];
    if (!(std::abs(value) < kLargestMeasurement)) return false;  // also NaN
    any |= value != nodata_;
  }
  return any;
}

template <class Value>
std::uint8_t BandRenderer::grey_of(const Value* pixel, int channel) const {
  const auto& [scaling, greys] = channels_[channel];
  const Value value = pixel[channel];
  if constexpr (std::is_integral_v<Value>) {
    return greys.empty() ? value : greys[value];
  } else {
    return (*curve_)(scaling(value));
  }
}

void BandRenderer::apply_mask(GDALDatasetH dataset, const Region& window, Image& image) const {
  GDALRasterBandH band = GDALGetRasterBand(dataset, bands_.front());
  GDALRasterBandH mask = nullptr;
  if (GDALGetMaskFlags(band) == GMF_PER_DATASET) {
    mask = GDALGetMaskBand(band);
  } else if (alpha_band_ != 0) {
    mask = GDALGetRasterBand(dataset, alpha_band_);
  }
  if (mask == nullptr) return;
  Bytes valid(window.size().area());
  check_read(GDALRasterIO(mask, GF_Read, window.x, window.y, window.width, window.height,
                          valid.data(), window.width, window.height, GDT_Byte, 0, 0));
  for (std::size_t i = 0; i < image.valid.size(); ++i)
    valid[i] = std::min(valid[i], image.valid[i]);
  image.valid = std::move(valid);
}

}  // namespace quadrat::media
