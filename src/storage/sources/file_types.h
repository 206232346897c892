#pragma once

#include <filesystem>

namespace quadrat {

// What a file's name suggests. Which decoder reads it depends on its content alone.
enum class FileType {
  picture,
  raw_picture,
  video,
  unread_picture,  // in a format that is not read: tried, so that it is listed with the cause
  georeference,    // a sidecar that changes where another file lies on Earth
  clutter,         // another sidecar, a document, a system file
  unknown,         // tried, but no failure if it is not a picture or a video
};

FileType type_by_name(const std::filesystem::path& path);

// Hidden folders, recycle bins, and the caches in which other programs keep their previews.
bool is_clutter_folder(const std::filesystem::path& path);

}  // namespace quadrat
