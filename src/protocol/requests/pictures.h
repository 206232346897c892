#pragma once

// Describing and showing pictures, moments of video and parts of either.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "records/json.h"
#include "records/moments.h"

namespace quadrat::requests {

// Runs analysers on a file, in one decoding. A frame's tiles come before it.
struct Analyse {
  static constexpr std::string_view kName = "analyse";
  std::filesystem::path path;
  ExtractSettings settings;
  std::vector<std::string> analysers;  // by name
  std::vector<double> times;           // of the file's frames, unless the look is to find them
  int threads = 1;

  struct Part {
    std::optional<Frame> frame;  // they come in order
    PackedMoments moments;       // of that frame
    std::optional<TileRun> tiles;
    Bytes landmarks;  // of the frame that comes next
  };
  using Reply = MediaInfo;
};

// A region as a picture of its own and, if the settings ask for tiles, as one tile.
struct DescribeRegion {
  static constexpr std::string_view kName = "describe_region";
  Address item;
  ExtractSettings settings;

  struct Reply {
    Vectors as_picture;
    Vectors as_tile;
    MediaInfo info;
  };
};

struct Render {
  static constexpr std::string_view kName = "render";
  Address item;
  ExtractSettings settings;
  std::optional<Size> within;  // the item is reduced to fit, and never enlarged
  bool as_png = false;         // else JPEG

  struct Reply {
    Bytes image;
    Size size;
    MediaInfo info;  // of the whole file
  };
};

// An item without a range runs to the end of its video.
struct ExportClip {
  static constexpr std::string_view kName = "export_clip";
  Address item;
  ExtractSettings settings;
  std::filesystem::path out;  // replaced if it exists
  int max_side = 0;           // 0: the video's
  int threads = 1;

  struct Reply {
    Size size;
    double duration = 0;
    bool has_sound = false;
  };
};

QUADRAT_DECLARE_JSON(Analyse::Part);
QUADRAT_DECLARE_JSON(Analyse);
QUADRAT_DECLARE_JSON(DescribeRegion::Reply);
QUADRAT_DECLARE_JSON(DescribeRegion);
QUADRAT_DECLARE_JSON(Render::Reply);
QUADRAT_DECLARE_JSON(Render);
QUADRAT_DECLARE_JSON(ExportClip::Reply);
QUADRAT_DECLARE_JSON(ExportClip);

}  // namespace quadrat::requests
