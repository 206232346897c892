#pragma once

// A picture's tile labels, for the eye and for a GIS.

#include <filesystem>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/labelling/labels.h"
#include "worker/media/source.h"
#include "worker/render/draw.h"

namespace quadrat::render {

struct LabelMap {
  // Throws unless there is one label for each cell, and each is a position in `classes` or none.
  LabelMap(TileGrid grid, std::vector<labelling::Label> labels,
           std::vector<labelling::TileClass> classes);

  TileGrid grid;
  std::vector<labelling::Label> labels;
  std::vector<labelling::TileClass> classes;
};

// The picture with each class tinted and outlined, above a legend that gives the classes' shares.
Image overlay(media::PixelSource& source, const LabelMap& map);

// One pixel a tile, holding its class's code. No label is 0, unless a class has that code.
// Carries the palette, the
// classes' names and, if `source` has one, its georeference. Writes no sidecar.
void write_label_geotiff(const Address& source, const LabelMap& map,
                         const std::filesystem::path& out);

}  // namespace quadrat::render
