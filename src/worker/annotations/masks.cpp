#include <algorithm>
#include <array>

#include "quadrat/base/error.h"
#include "worker/annotations/ballot.h"
#include "worker/media/bands.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"

namespace quadrat::annotations {
namespace {

constexpr int kPixelsAtOnce = 1 << 20;

class MaskReader {
 public:
  MaskReader(GDALDatasetH dataset, const MaskKey& key)
      : dataset_(dataset),
        key_(key),
        bands_(media::data_bands(dataset)),
        palette_(GDALGetRasterColorTable(GDALGetRasterBand(dataset, 1))) {
    if (bands_.size() != 1 && bands_.size() != 3) {
      throw Error("has {} bands, but a mask has one or three", bands_.size());
    }
    is_rgb_ = bands_.size() == 3;
    has_alpha_ = GDALGetRasterCount(dataset) > std::ssize(bands_);
    if (has_alpha_) bands_.push_back(GDALGetRasterCount(dataset));
  }

  Bytes read(const Region& window) const {
    const auto depth = static_cast<int>(bands_.size());
    std::vector<std::int32_t> values(window.size().area() * depth);
    constexpr int kSize = sizeof(std::int32_t);
    media::check_read(GDALDatasetRasterIO(dataset_, GF_Read, window.x, window.y, window.width,
                                          window.height, values.data(), window.width, window.height,
                                          GDT_Int32, depth, bands_.data(), depth * kSize,
                                          depth * kSize * window.width, kSize));
    Bytes labels(window.size().area());
    for (std::size_t i = 0; i < labels.size(); ++i) {
      const std::int32_t* pixel = &values[i * depth];
      bool repeats = i > 0;
      for (int band = 0; repeats && band < depth; ++band)
        repeats = pixel[band] == pixel[band - depth];
      labels[i] = repeats ? labels[i - 1] : label_of(pixel);
    }
    return labels;
  }

 private:
  Label label_of(const std::int32_t* pixel) const {
    if (has_alpha_ && pixel[bands_.size() - 1] == 0) return kNoLabel;
    std::array rgb{pixel[0], pixel[is_rgb_ ? 1 : 0], pixel[is_rgb_ ? 2 : 0]};
    const bool is_number = rgb[0] == rgb[1] && rgb[1] == rgb[2];
    if (const auto* entry = palette_ != nullptr ? GDALGetColorEntry(palette_, pixel[0]) : nullptr) {
      rgb = {entry->c1, entry->c2, entry->c3};
    }
    if (std::ranges::min(rgb) >= 0 && std::ranges::max(rgb) <= 255) {
      const auto found = key_.by_colour.find(rgb[0] << 16 | rgb[1] << 8 | rgb[2]);
      if (found != key_.by_colour.end()) return found->second;
    }
    const auto found = key_.by_number.find(pixel[0]);
    return is_number && found != key_.by_number.end() ? found->second : kNoLabel;
  }

  GDALDatasetH dataset_;
  const MaskKey& key_;
  std::vector<int> bands_;  // those of data, then any alpha
  GDALColorTableH palette_;
  bool is_rgb_ = false;
  bool has_alpha_ = false;
};

// A mask without a place of its own on Earth is stored as its picture is.
media::Orientation orientation_of(GDALDatasetH mask, const std::filesystem::path& picture) {
  auto place = media::georeference_of(mask);
  if (!place || place->crs.empty()) place = media::georeference_of(picture);
  return place ? place->orientation : media::Orientation();
}

}  // namespace

Truth read_mask(const std::filesystem::path& path, const std::filesystem::path& picture,
                const MaskKey& key, int tile_size, const Monitor& monitor) try {
  const media::Dataset dataset = media::open_dataset(path, 1, /*may_be_blank=*/true);
  const Size size = media::size_of(dataset.get());
  const MaskReader reader(dataset.get(), key);
  const media::Orientation orientation = orientation_of(dataset.get(), picture);
  const TileGrid grid(size, tile_size);
  Ballot ballot(grid.columns, tile_size);
  const int height = size.height;
  std::array<bool, kNoLabel + 1> is_present{};
  const int step = std::max(kPixelsAtOnce / size.width, 1);
  for (int y = 0; y < height; y += step) {
    monitor.progress("Reading", y, height);
    const Region rows = orientation.stored({0, y, size.width, std::min(step, height - y)}, size);
    const Bytes labels = orientation.upright(reader.read(rows), rows.size());
    for (const Label label : labels) is_present[label] = true;
    for (std::size_t start = 0; start < labels.size(); start += size.width) {
      ballot.add_row(std::span(labels).subspan(start, size.width));
    }
  }
  Truth truth{size, ballot.winners()};
  for (Label label = 0; label < kNoLabel; ++label) {
    if (is_present[label]) truth.present.push_back(label);
  }
  return truth;
} catch (const Error& error) {
  throw Error(About(path), "{}", error.what());
}

}  // namespace quadrat::annotations
