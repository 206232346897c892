#pragma once

// Judging whether two pictures, or two videos, are copies.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "methods/copies/landmarks.h"
#include "records/json.h"

namespace quadrat::requests {

struct SketchThumbnail {
  static constexpr std::string_view kName = "sketch_thumbnail";
  std::filesystem::path path;  // only named in errors
  Bytes thumbnail;

  struct Reply {
    Bytes landmarks;  // a copies::Sketch as it lies in memory
  };
};

struct CompareThumbnails {
  static constexpr std::string_view kName = "compare_thumbnails";
  std::filesystem::path path;  // only named in errors
  Bytes first;
  Bytes second;
  copies::Affine guess;

  struct Reply {
    std::optional<copies::Affine> map;  // none unless they are copies
    bool page_like = false;
  };
};

// Whether two pictures are copies up close too.
struct ComparePictures {
  static constexpr std::string_view kName = "compare_pictures";
  std::filesystem::path path;
  std::filesystem::path other_path;
  copies::Affine map;
  ExtractSettings settings;

  using Reply = bool;
};

struct CompareVideos {
  static constexpr std::string_view kName = "compare_videos";
  std::filesystem::path path;
  std::filesystem::path other_path;
  std::vector<double> times;

  using Reply = bool;
};

QUADRAT_DECLARE_JSON(SketchThumbnail::Reply);
QUADRAT_DECLARE_JSON(SketchThumbnail);
QUADRAT_DECLARE_JSON(CompareThumbnails::Reply);
QUADRAT_DECLARE_JSON(CompareThumbnails);
QUADRAT_DECLARE_JSON(ComparePictures);
QUADRAT_DECLARE_JSON(CompareVideos);

}  // namespace quadrat::requests
