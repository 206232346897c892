#pragma once

// What quadrat knows of one file. Extraction makes it, the catalogue keeps it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/image.h"
#include "quadrat/records/geo.h"

namespace quadrat {

// A named run of a vector's values, which the user can weigh per query.
struct Block {
  std::string name;
  int size = 0;
  float weight = 1;  // multiplies the block's squared distance unless the query says otherwise

  bool operator==(const Block&) const = default;
};

// A way of turning pixels into a vector. The id holds its name, version and settings, such as
// "tile/1 size=64"; vectors are compared only if their ids are equal.
struct Extractor {
  std::string id;
  std::vector<Block> blocks;

  int dim() const {
    int sum = 0;
    for (const Block& block : blocks) sum += block.size;
    return sum;
  }
  bool operator==(const Extractor&) const = default;
};

// By extractor id: the vectors of one or more items, one after another.
using Vectors = std::map<std::string, std::vector<float>>;

enum class Kind { picture, video };

// Times are seconds from the first frame.
struct Shot {
  double start = 0;
  double end = 0;
  std::vector<double> keyframes;
};

// One of several pictures in a file.
struct Page {
  Size size;
  std::optional<Footprint> footprint;
};

struct MediaInfo {
  Kind kind = Kind::picture;
  Size size;            // upright, with square pixels
  double duration = 0;  // seconds; 0 for a picture
  std::optional<std::int64_t>
      taken;  // the capture date by the camera's clock, as seconds from 1970
  std::optional<Footprint> footprint;
  std::string rendering;  // for measurements, how bands became colours; else empty
  int bands = 0;          // of a raster, without transparency; 0 for a photo or a video
  std::vector<Shot> shots;
  std::vector<std::string> warnings;  // damage that did not stop the file from being read
  std::string live_photo_id;  // shared by the still and the clip of a Live Photo; else empty

  // Empty unless there are several. Each is a frame; `size` and `footprint` are the first one's.
  std::vector<Page> pages;

  // Whether ExtractSettings::range, and ExtractSettings::bands, decide how the file is shown.
  bool takes_range() const { return !rendering.empty(); }
  bool takes_bands() const { return takes_range() && bands > 1; }

  Size size_of(int frame) const { return pages.empty() ? size : pages.at(frame).size; }
  const std::optional<Footprint>& footprint_of(int frame) const {
    return pages.empty() ? footprint : pages.at(frame).footprint;
  }
};

// A picture, one of its pages, or one key frame of a video.
struct Frame {
  double time = 0;
  double start = 0;  // the stretch of video that the frame stands for
  double end = 0;
  Bytes thumbnail;  // JPEG
  Vectors vectors;
};

// Some tiles of one frame, by one extractor. A large raster comes as many runs.
struct TileRun {
  int frame = 0;  // position in Record::frames
  std::string extractor;
  std::vector<std::uint32_t> cells;  // of the TileGrid, ascending; tiles without data are left out
  std::vector<float> vectors;        // one after another, in the order of `cells`
};

struct Record {
  MediaInfo info;
  std::vector<Frame> frames;  // in order of time
  std::vector<TileRun> tiles;
};

// Everything besides the file that a Record depends on.
struct ExtractSettings {
  bool tiles = false;
  int tile_size = 64;
  std::vector<int> bands;  // of measurements, from 1: one for grey, three for red, green and blue
  std::vector<double> range;  // of measurements: the values shown as black and as white
  std::string model;          // as base/model.h writes it; empty for none

  bool operator==(const ExtractSettings&) const = default;
};

}  // namespace quadrat
