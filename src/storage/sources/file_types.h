#pragma once

#include <filesystem>
#include <string_view>

namespace quadrat {

// What a file's name suggests. Which decoder reads it depends on its content alone.
enum class FileType {
  picture,
  raw_picture,
  video,
  georeference,  // a sidecar that changes where another file lies on Earth
  clutter,       // another sidecar, a document, a system file
  unknown,       // tried, but no failure if it is not a picture or a video
};

FileType type_by_name(const std::filesystem::path& path);

// Hidden folders, thumbnail caches and recycle bins.
bool is_clutter_folder(std::string_view name);

}  // namespace quadrat
