#pragma once

// Reads what people have drawn over pictures: masks and polygons, and the tables that go with them.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "protocol/requests/annotations.h"
#include "quadrat/base/image.h"
#include "quadrat/base/monitor.h"
#include "quadrat/labelling/labels.h"

namespace quadrat::annotations {

using labelling::kNoLabel;
using labelling::Label;
using requests::Feature;
using requests::LabelledShape;
using requests::MaskKey;
using requests::Truth;

// Pixels that are transparent, or not in the key, are unlabelled.
Truth read_mask(const std::filesystem::path& path, const std::filesystem::path& picture,
                const MaskKey& key, int tile_size, const Monitor& monitor = {});

// The features of a GeoJSON file, named by their property `field`. With no `field`, one called
// class, label or name is used, else the only one.
std::vector<Feature> read_features(const std::filesystem::path& path, const std::string& field);

// Where polygons overlap, the smaller wins. A point labels the tile that it lies in.
Truth burn_shapes(std::span<const LabelledShape> shapes, const std::filesystem::path& image,
                  int tile_size);

// The trimmed cells of a CSV file, without its blank lines. `encoding` is a name that iconv knows.
std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& path,
                                               const std::string& encoding);

}  // namespace quadrat::annotations
