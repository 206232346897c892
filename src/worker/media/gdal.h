#pragma once

// What every user of GDAL shares: a safe set-up, and safe ways to open and read a file.

#include <gdal.h>
#include <gdal_alg.h>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

#include "quadrat/base/image.h"

namespace quadrat::media {

// Starts GDAL, once: silent, with a small cache, with no way to the network or into archives, and
// with only the drivers GTiff, PNG, JPEG, BMP, PNM, JP2OpenJPEG and MEM.
void start_gdal();

// GDAL's last error on this thread, without the file's name. Throws std::bad_alloc instead if
// memory ran out.
std::string gdal_cause();

// Throws std::bad_alloc if memory has run out in GDAL, even where it went on without a part.
void check_gdal_memory();

// Throws Error with the cause if reading pixels failed.
void check_read(CPLErr status);

struct CloseDataset {
  void operator()(GDALDatasetH dataset) const { GDALClose(dataset); }
};
using Dataset = std::unique_ptr<void, CloseDataset>;

struct DestroyTransformer {
  void operator()(void* transformer) const { GDALDestroyTransformer(transformer); }
};
using Transformer = std::unique_ptr<void, DestroyTransformer>;

// Opens a raster for reading. Throws Error with the cause, also if it is past the limits.
// A mask `may_be_blank` almost throughout, and so be tiny for its pixels. `part` is GDAL's name
// for the part of the file that is wanted, if not all is.
Dataset open_dataset(const std::filesystem::path& path, int threads = 1, bool may_be_blank = false,
                     const std::string& part = {});

std::string_view driver_of(GDALDatasetH dataset);
Size size_of(GDALDatasetH dataset);
Size block_of(GDALDatasetH dataset);

// Of a dataset or a band; empty if there is no such item.
std::string_view metadata(GDALMajorObjectH object, const std::string& key, const char* domain);

// Throws if the blocks of a dataset, or of one of its overviews, are too large to hold.
void check_block(GDALDatasetH dataset);

// Whether asking for overviews could make GDAL open a file anywhere, named in the metadata of the
// raster or of an .ovr or .msk beside it.
bool has_foreign_overviews(GDALDatasetH dataset);

}  // namespace quadrat::media
