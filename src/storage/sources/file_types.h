#pragma once

#include <filesystem>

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

// Hidden folders, recycle bins and preview caches.
bool is_clutter_folder(const std::filesystem::path& path);

// A folder in which another program keeps its small copies of pictures.
bool is_preview_cache(const std::filesystem::path& path);

}  // namespace quadrat
