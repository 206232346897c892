#include "storage/sources/unread_formats.h"

#include <fstream>
#include <string_view>

#include "base/text.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

using namespace std::string_view_literals;

constexpr std::size_t kHeadBytes = 256 << 10;  // enough for the schema of a GeoPackage

struct Signature {
  std::string_view format;
  std::string_view start;
  std::string_view later;  // must follow somewhere, if the start is not enough
};

constexpr Signature kSignatures[] = {
    {"Photoshop", "8BPS"},
    {"GIMP", "gimp xcf"},
    {"OpenEXR", "v/1\x01"},
    {"Radiance HDR", "#?RADIANCE"},
    {"Radiance HDR", "#?RGBE"},
    {"DPX", "SDPX"},
    {"DPX", "XPDS"},
    {"DirectDraw", "DDS |"},
    {"QOI", "qoif"},
    {"JPEG XR", "II\xBC"},
    {"GDAL VRT", "<VRTDataset"},
    {"GDAL VRT", "<?xml", "<VRTDataset"},
    {"ERDAS Imagine", "EHFA_HEADER_TAG"},
    {"NITF", "NITF0"},
    {"NITF", "NSIF0"},
    {"ASCII grid", "ncols", "nrows"},
    {"ASCII grid", "NCOLS", "NROWS"},
    {"ASCII grid", "north:", "rows:"},
    {"Surfer grid", "DSAA"},
    {"Surfer grid", "DSBB"},
    {"Surfer grid", "DSRB"},
    {"NetCDF", "CDF\x01"},
    {"NetCDF", "CDF\x02"},
    {"NetCDF", "CDF\x05"},
    {"HDF4", "\x0E\x03\x13\x01"},
    {"HDF5 or NetCDF", "\x89HDF"},
    {"GRIB", "GRIB"},
    {"PCIDSK", "PCIDSK  "},
    {"MrSID", "msid"},
    {"GeoPackage or MBTiles", "SQLite format 3\0"sv, "tile_data"},
    {"FITS", "SIMPLE  ="},
    {"DICOM", "\0\0\0\0\0\0\0\0"sv, "\0DICM\x02\0"sv},
};

// Each between spaces. None is also the extension of a common kind of file that is no picture.
constexpr std::string_view kExtensions =
    " kra ora afphoto pxd pspimage procreate svg svgz eps wmf emf ico icns "
    "tga pcx pcd pct pict sgi ras xpm xbm wbmp pfm pam cin ktx ktx2 jls bpg flif "
    "bil bip bsq flt adf ers ecw sdat mrf hgt dem dt0 dt1 dt2 grb grb2 grib2 kap "
    "xisf czi nd2 lif mrc dm3 dm4 dcm nii nrrd ";

// Empty if there is no such file.
std::string head_of(const fs::path& path, std::size_t bytes) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) return "";
  std::ifstream file(path, std::ios::binary);
  std::string head(bytes, '\0');
  head.resize(file.read(head.data(), std::ssize(head)).gcount());
  return head;
}

// An ENVI raster is bare numbers under any name, beside a header.
bool has_envi_header(const fs::path& path) {
  for (const char* extension : {".hdr", ".HDR"}) {
    for (const fs::path& header :
         {fs::path(path).replace_extension(extension), fs::path(path) += extension}) {
      if (header != path && head_of(header, 4) == "ENVI") return true;
    }
  }
  return false;
}

}  // namespace

std::optional<std::string> unread_format(const fs::path& path) {
  const std::string head = head_of(path, 16);
  for (const auto& [format, start, later] : kSignatures) {
    if (head.starts_with(start) &&
        (later.empty() || head_of(path, kHeadBytes).find(later) != std::string::npos)) {
      return std::string(format);
    }
  }
  if (has_envi_header(path)) return "ENVI";
  std::string extension = fold_case(path.extension().native());
  if (extension.size() > 1 &&
      kExtensions.find(" " + extension.substr(1) + " ") != std::string::npos) {
    return extension;
  }
  return std::nullopt;
}

}  // namespace quadrat
