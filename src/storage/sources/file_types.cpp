#include "storage/sources/file_types.h"

#include <fnmatch.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"

namespace quadrat {
namespace {

// Extensions, each between spaces.
constexpr std::pair<FileType, std::string_view> kExtensions[] = {
    {FileType::picture,
     " jpg jpeg jpe jfif png apng webp gif bmp dib tif tiff gtif btf heic heif hif avif jxl jp2 "
     "j2k j2c "
     "jpf jpx ppm pgm pbm pnm "},
    {FileType::raw_picture,
     " dng cr2 cr3 crw nef nrw arw srf sr2 raf orf rw2 rwl pef srw 3fr fff iiq erf mef mos mrw x3f "
     "dcr kdc gpr "},
    {FileType::video, " mp4 m4v mov mkv webm avi wmv flv mpg mpeg ts mts m2ts 3gp vob ogv mxf dv "},
    {FileType::georeference,
     " wld tfw tifw tiffw jgw jpgw jpegw pgw pngw j2w jp2w bpw bmpw gfw gifw prj xml msk rpb rpc "},
    {FileType::clutter,
     " thm lrv lrf ovr rrd aux xmp aae pp3 pdf txt md csv json geojson html doc docx xls xlsx zip "
     "db "
     "sqlite lock ini srt mp3 m4a wav flac part crdownload tmp "},
};

// Globs for the end of a path, in which * spans folders too.
constexpr const char* kPreviewCaches[] = {
    // Apple's Photos, iPhoto and Aperture keep the files themselves in originals or Masters.
    "*.photoslibrary/resources",
    "*.photoslibrary/private",
    "*.photoslibrary/scopes/*/resources",
    "*.photo*library/Thumbnails",
    "*.photo*library/Previews",
    "*.photolibrary/Data",
    "*.photolibrary/Data.noindex",
    "*.migrated*library/Thumbnails",
    "*.migrated*library/Previews",
    "*.aplibrary/Thumbnails",
    "*.aplibrary/Previews",
    "*/iPod Photo Cache",
    // Lightroom and Capture One
    "*.lrdata",
    "*/CaptureOne/Cache",
    "*.cocatalog/Cache",
    // Final Cut, iMovie and Premiere
    "*.fcpbundle/*/Render Files",
    "*.fcpbundle/*/Transcoded Media",
    "*.imovielibrary/*/Render Files",
    "*/Adobe Premiere Pro Video Previews",
    // Synology's and QNAP's servers, and Sony's cameras
    "*/@eaDir",
    "*/@__thumb",
    "*/M4ROOT/THMBNL",
};

}  // namespace

FileType type_by_name(const std::filesystem::path& path) {
  const std::string name = path.filename();
  if (name.starts_with("._") || name.starts_with(AtomicFile::kPrefix) || name == ".DS_Store") {
    return FileType::clutter;
  }
  const std::string extension = path.extension();
  if (extension.size() < 2) return FileType::unknown;
  const std::string word = " " + fold_case(extension.substr(1)) + " ";
  for (const auto& [type, extensions] : kExtensions) {
    if (extensions.find(word) != std::string_view::npos) return type;
  }
  return FileType::unknown;
}

bool is_clutter_folder(const std::filesystem::path& path) {
  const std::string name = path.filename();
  return name.starts_with('.') || name == "__MACOSX" || name == "#recycle" || name == "@Recycle" ||
         name == "$RECYCLE.BIN" || name == "System Volume Information" || name == "lost+found" ||
         is_preview_cache(path);
}

bool is_preview_cache(const std::filesystem::path& path) {
  return std::ranges::any_of(kPreviewCaches, [&](const char* glob) {
    return fnmatch(glob, path.c_str(), FNM_CASEFOLD) == 0;
  });
}

}  // namespace quadrat
