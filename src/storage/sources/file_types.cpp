#include "storage/sources/file_types.h"

#include "base/files.h"
#include "base/text.h"

namespace quadrat {
namespace {

// Extensions, each between spaces.
constexpr std::pair<FileType, std::string_view> kExtensions[] = {
    {FileType::picture,
     " jpg jpeg jpe jfif png webp gif bmp tif tiff heic heif hif avif jxl jp2 j2k ppm pgm pbm "},
    {FileType::raw_picture,
     " dng cr2 cr3 crw nef nrw arw srf sr2 raf orf rw2 rwl pef srw 3fr iiq erf mrw x3f dcr kdc "},
    {FileType::video, " mp4 m4v mov mkv webm avi wmv flv mpg mpeg ts mts m2ts 3gp vob ogv mxf dv "},
    {FileType::georeference,
     " wld tfw tifw tiffw jgw jpgw jpegw pgw pngw j2w jp2w bpw bmpw gfw gifw prj xml msk "},
    {FileType::clutter,
     " thm lrv lrf ovr aux xmp aae pp3 pdf txt md csv json geojson html doc docx xls xlsx zip db "
     "sqlite lock ini srt mp3 m4a wav flac svg part crdownload tmp "},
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

bool is_clutter_folder(std::string_view name) {
  return name.starts_with('.') || name == "@eaDir" || name == "__MACOSX" || name == "#recycle" ||
         name == "$RECYCLE.BIN" || name == "System Volume Information" || name == "lost+found";
}

}  // namespace quadrat
