#include "worker/media/pages.h"

#include <gdal_vrt.h>
#include <tiffio.h>

#include <charconv>

#include "base/text.h"

namespace quadrat::media {
namespace {

constexpr int kMostDirectories = 10'000;

using Tiff = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

// Null if libtiff refuses the file; its decoder then gives the cause.
Tiff open_silently(const std::filesystem::path& path) {
  const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
      TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
  const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
  TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignore, nullptr);
  TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignore, nullptr);
  return {TIFFOpenExt(path.c_str(), "rmcO", options.get()),
          TIFFClose};  // no table of strips is read
}

template <class T>
T field(TIFF* tiff, std::uint32_t tag, T otherwise) {
  TIFFGetField(tiff, tag, &otherwise);
  return otherwise;
}

bool is_page(TIFF* tiff) {
  const auto type = field<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE, 0);
  return (type & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) == 0 &&
         field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_MASK;
}

Size upright_size(TIFF* tiff) {
  const Size stored{static_cast<int>(field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH, 0)),
                    static_cast<int>(field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH, 0))};
  return Orientation(field<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, 1)).upright(stored);
}

// 1 if the text lacks `key`.
std::size_t number_after(std::string_view key, std::string_view text) {
  std::size_t number = 1;
  if (const std::size_t at = text.find(key); at != std::string_view::npos) {
    std::from_chars(text.data() + at + key.size(), text.data() + text.size(), number);
  }
  return number;
}

// How many directories in a row are the bands of one page, as ImageJ and OME-TIFF declare it.
std::size_t declared_bands(TIFF* tiff) {
  if (field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1) != 1) return 1;
  const std::string_view text = field<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
  if (text.starts_with("ImageJ=")) return number_after("\nchannels=", text);
  const bool bands_come_first =
      text.find(R"(DimensionOrder="XYC)") != std::string_view::npos ||
      (number_after(R"( SizeZ=")", text) == 1 && number_after(R"( SizeT=")", text) == 1);
  return bands_come_first ? number_after(R"( SizeC=")", text) : 1;
}

// One virtual raster, which keeps the directories open.
Dataset stack_bands(const std::filesystem::path& path, const TiffExcerpt& excerpt,
                    std::span<const std::uint64_t> bands, int threads) {
  Dataset stack;
  for (const std::uint64_t offset : bands) {
    Dataset source = open_dataset(path, threads, /*may_be_blank=*/false,
                                  fmt::format("GTIFF_DIR:off:{}:{}", offset, excerpt.gdal_name()));
    if (has_foreign_overviews(source.get())) throw Error("its bands refer to another file");
    const auto [width, height] = size_of(source.get());
    if (!stack) stack.reset(VRTCreate(width, height));
    GDALRasterBandH band = GDALGetRasterBand(source.get(), 1);
    check_read(GDALAddBand(stack.get(), GDALGetRasterDataType(band), nullptr));
    check_read(VRTAddSimpleSource(GDALGetRasterBand(stack.get(), GDALGetRasterCount(stack.get())),
                                  band, 0, 0, width, height, 0, 0, width, height, nullptr,
                                  VRT_NODATA_UNSET));
    GDALDereferenceDataset(source.release());
  }
  return stack;
}

// A page that also tells of its file.
class ListedPage final : public PixelSource {
 public:
  ListedPage(std::unique_ptr<PixelSource> page, MediaInfo info)
      : page_(std::move(page)), info_(std::move(info)) {}

  const MediaInfo& info() const override { return info_; }
  Image read(Region region, Size out) override { return page_->read(region, out); }
  Image overview(int side) override { return page_->overview(side); }
  Orientation turn_since_format_1() const override { return page_->turn_since_format_1(); }
  void scan(int unit, int threads, const UseWindow& use) override {
    page_->scan(unit, threads, use);
  }

 private:
  std::unique_ptr<PixelSource> page_;
  MediaInfo info_;
};

}  // namespace

TiffPages::TiffPages(std::filesystem::path path) : path_(std::move(path)) {
  const Tiff owner = open_silently(path_);
  TIFF* tiff = owner.get();
  const std::size_t bands = tiff != nullptr ? declared_bands(tiff) : 1;
  for (int number = 0; tiff != nullptr; ++number) {
    if (number == kMostDirectories) {
      throw Error("it has too many pages: the limit is {}", fmt::group_digits(kMostDirectories));
    }
    const std::uint64_t offset = TIFFCurrentDirOffset(tiff);
    if (number == 0) first_directory_ = offset;
    if (is_page(tiff)) {
      const Size size = upright_size(tiff);
      if (pages_.empty() || pages_.back().bands.size() >= bands || pages_.back().size != size) {
        pages_.push_back({size});
      }
      pages_.back().bands.push_back(offset);
    }
    if (!pages_.empty()) pages_.back().last = offset;
    if (TIFFLastDirectory(tiff) != 0) break;
    if (TIFFReadDirectory(tiff) == 0) {
      warnings_.push_back(fmt::format("cut short or damaged after page {}", count()));
      break;
    }
  }
  if (pages_.empty()) pages_.push_back({.bands = {first_directory_}});
}

std::pair<StoredPicture, Dataset> TiffPages::open_stored(int page, int threads) const {
  check_page(page, count());
  const auto& [size, bands, last] = pages_[page - 1];
  if (bands == std::vector{first_directory_}) {  // under the file's name, to which sidecars belong
    return {StoredPicture{path_, Format::tiff}, open_dataset(path_, threads)};
  }
  const auto excerpt = std::make_shared<TiffExcerpt>(path_, bands.front(), last);
  return {StoredPicture{path_, Format::tiff, excerpt},
          bands.size() > 1
              ? stack_bands(path_, *excerpt, bands, threads)
              : open_dataset(path_, threads, /*may_be_blank=*/false, excerpt->gdal_name())};
}

std::optional<Georeference> TiffPages::georeference(int page) const {
  return georeference_of(open_stored(page, 1).second.get());
}

std::unique_ptr<PixelSource> TiffPages::open(int page, const ExtractSettings& settings,
                                             const OpenOptions& options) const {
  auto [picture, dataset] = open_stored(page, options.threads);
  RasterOrPhoto found = open_with_gdal(picture, std::move(dataset), settings, options);
  return found.raster ? std::move(found.raster)
                      : open_with_vips(picture, std::move(found.photo), options);
}

std::unique_ptr<PixelSource> TiffPages::open_listed(int page, const ExtractSettings& settings,
                                                    const OpenOptions& options) const {
  auto source = open(page, settings, options);
  if (count() == 1 && warnings_.empty()) return source;
  MediaInfo info = source->info();
  info.warnings.insert(info.warnings.end(), warnings_.begin(), warnings_.end());
  if (count() > 1) {
    for (const Entry& entry : pages_) info.pages.push_back({entry.size});
    info.pages[page - 1] = {info.size, info.footprint};
  }
  return std::make_unique<ListedPage>(std::move(source), std::move(info));
}

void check_page(int page, int count) {
  if (page < 1 || page > count) throw UsageError("has only {}", count_of(count, "page"));
}

}  // namespace quadrat::media
