#pragma once

// The worker's half of an analyser. Each has a file here that defines a Registration at namespace
// scope, under its name in the table of protocol/requests/analysers.cpp.

#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "protocol/requests/analysers.h"
#include "worker/media/source.h"

namespace quadrat::analysers {

// A frame, or a region of one.
struct View {
  Size size;
  std::function<Image(int side)> fitted;  // within that many pixels, and never enlarged
};

struct FrameAnalyser {
  std::vector<float> (*describe)(const View& view, const ExtractSettings& settings);
};

struct LandmarkAnalyser {
  Bytes (*survey)(const View& view);
};

// A part of a frame at full resolution, and those of its tiles that have data.
struct TileWindow {
  // Where a part of the frame lies in `pixels`.
  Region within(const Region& part) const {
    return {part.x - region.x, part.y - region.y, part.width, part.height};
  }

  const TileGrid& grid;
  Region region;
  const Image& pixels;
  std::span<const std::uint32_t> cells;
  int threads = 1;
  std::function<void(double fraction)> on_progress;  // call it on this thread during long work
};

struct TileAnalyser {
  // Windows end at multiples of this, or at the edge of the grid.
  int (*window_unit)(int tile_size);
  // One vector for each cell.
  std::vector<float> (*describe)(const TileWindow& window, const ExtractSettings& settings);
  // A region of any size as one tile. Empty if it holds no data.
  std::vector<float> (*describe_region)(media::PixelSource& source, const Region& region,
                                        const ExtractSettings& settings);
};

struct Registration {
  Registration(std::string_view name, FrameAnalyser analyser);
  Registration(std::string_view name, TileAnalyser analyser);
  Registration(std::string_view name, LandmarkAnalyser analyser);
};

// Analysers that are to run together, each with the id of its extractor.
struct Team {
  // All that the settings ask for; or only those of them that are named.
  explicit Team(ExtractSettings settings);
  Team(ExtractSettings settings, std::span<const std::string> names);

  ExtractSettings settings;
  bool looks = false;  // the look is among them, so frames are found and get thumbnails
  std::vector<std::pair<std::string, FrameAnalyser>> of_frames;
  std::vector<std::pair<std::string, TileAnalyser>> of_tiles;
  std::optional<LandmarkAnalyser> of_landmarks;

 private:
  void enlist(const Analyser& analyser);
};

}  // namespace quadrat::analysers
