#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "worker/media/decoders.h"
#include "worker/media/georeference.h"

namespace quadrat::media {

// The pages of a TIFF. Overviews, thumbnails and masks are none. Where the file says that its
// directories are the bands of a measurement, those of one measurement make one page.
class TiffPages {
 public:
  // Throws, with the cause, if there are too many.
  explicit TiffPages(std::filesystem::path path);

  int count() const { return static_cast<int>(pages_.size()); }

  // Says so if the chain of directories breaks off after these pages.
  const std::vector<std::string>& warnings() const { return warnings_; }

  // As a picture of its own. `page` counts from 1.
  std::unique_ptr<PixelSource> open(int page, const ExtractSettings& settings,
                                    const OpenOptions& options) const;

  // The same, with an info() that also has these warnings and lists the pages, though without the
  // other ones' footprints.
  std::unique_ptr<PixelSource> open_listed(int page, const ExtractSettings& settings,
                                           const OpenOptions& options) const;

  std::optional<Georeference> georeference(int page) const;

 private:
  std::pair<StoredPicture, Dataset> open_stored(int page, int threads) const;

  struct Entry {
    Size size;                         // upright
    std::vector<std::uint64_t> bands;  // the offset of its directory, or of one for each band
    std::uint64_t last = 0;            // that of the last of these, its overviews and its masks
  };

  std::filesystem::path path_;
  std::uint64_t first_directory_ = 0;
  std::vector<Entry> pages_;
  std::vector<std::string> warnings_;
};

// Throws UsageError unless a file of so many pages has this one.
void check_page(int page, int count);

}  // namespace quadrat::media
