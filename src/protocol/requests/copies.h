#pragma once

// Judging whether two pictures, or two videos, are copies, and what each holds over the other.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "methods/copies/merits.h"
#include "methods/copies/sketch.h"
#include "records/json.h"

namespace quadrat::copies {

QUADRAT_DECLARE_JSON(Balance);

}  // namespace quadrat::copies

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
  std::optional<copies::Affine> guess;  // none to have the worker make one

  struct Reply {
    std::optional<copies::Affine> map;  // none unless they are copies
    bool page_like = false;
    bool each_shows_more = false;  // than the other, so that neither can be spare
  };
};

// Two pictures whose thumbnails are copies.
struct PicturePair {
  std::filesystem::path path;
  std::filesystem::path other_path;
  std::vector<copies::Affine> maps;  // for each page, where it lies in the other's
  ExtractSettings settings;
};

// Whether they are copies up close too.
struct ComparePictures : PicturePair {
  static constexpr std::string_view kName = "compare_pictures";
  using Reply = bool;
};

struct WeighPictures : PicturePair {
  static constexpr std::string_view kName = "weigh_pictures";
  using Reply = copies::Balance;
};

// Two videos or animations.
struct VideoPair {
  std::filesystem::path path;
  std::filesystem::path other_path;
  double duration = 0;
  double other_duration = 0;
};

struct CompareVideos {
  static constexpr std::string_view kName = "compare_videos";
  VideoPair videos;
  std::vector<double> times;

  struct Reply {
    std::optional<copies::Affine> map;  // none unless they are copies
  };
};

struct WeighVideos {
  static constexpr std::string_view kName = "weigh_videos";
  VideoPair videos;
  copies::Affine map;

  using Reply = copies::Balance;
};

QUADRAT_DECLARE_JSON(SketchThumbnail::Reply);
QUADRAT_DECLARE_JSON(SketchThumbnail);
QUADRAT_DECLARE_JSON(CompareThumbnails::Reply);
QUADRAT_DECLARE_JSON(CompareThumbnails);
QUADRAT_DECLARE_JSON(PicturePair);
QUADRAT_DECLARE_JSON(CompareVideos::Reply);
QUADRAT_DECLARE_JSON(CompareVideos);
QUADRAT_DECLARE_JSON(WeighVideos);

}  // namespace quadrat::requests
