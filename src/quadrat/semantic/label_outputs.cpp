#include "quadrat/semantic/label_outputs.h"

#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/collection/outputs.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOverlay = ".overlay.jpg";
constexpr const char* kRaster = ".labels.tif";
constexpr const char* kShares = "shares.csv";

}  // namespace

LabelWriter::LabelWriter(Collection& collection, const StoredLabeller& labeller, fs::path folder)
    : collection_(collection),
      labeller_(labeller),
      settings_(SceneReader(collection, labeller->tiles).settings()),
      folder_(std::move(folder)),
      shares_("item,time,start,end") {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw Error("{}: {}", folder_.string(), error.message());
  check_output(collection, folder_ / kShares);
  for (const TileClass& each : labeller->classes) shares_ += "," + csv_text(each.name);
  shares_ += "\n";
}

void LabelWriter::add(const LabelledFile& file, std::span<const std::size_t> frames,
                      const Monitor& monitor) {
  const std::string stem = unused_stem(file.outline.path);
  for (const std::size_t number : frames) {
    const labeling::Layout& layout = file.layouts[number];
    if (layout.cells() == 0) continue;
    const Address item = file.outline.address(number);
    const Frame& frame = file.outline.frames[number];
    shares_ += csv_text(to_string(item));
    if (item.time) {
      shares_ += fmt::format(",{:.3f},{:.3f},{:.3f}", frame.time, frame.start, frame.end);
      draw("overlay", fmt::format("{}.{:09.3f}s{}", stem, frame.time, kOverlay), item, layout,
           monitor);
    } else {
      shares_ += ",,,";
      draw("overlay", stem + kOverlay, item, layout, monitor);
      draw("label_geotiff", stem + kRaster, item, layout, monitor);
    }
    for (const float share : layout.shares(labeller_->classes.size())) {
      shares_ += fmt::format(",{:.4f}", share);
    }
    shares_ += "\n";
  }
}

void LabelWriter::finish() { write_output(collection_, folder_ / kShares, shares_); }

std::string LabelWriter::unused_stem(const fs::path& path) {
  std::string stem = path.stem();
  for (int copy = 2; !stems_.insert(fold_case(stem)).second; ++copy) {
    stem = fmt::format("{}-{}", path.stem().string(), copy);
  }
  return stem;
}

void LabelWriter::draw(const char* job, const std::string& name, const Address& item,
                       const labeling::Layout& layout, const Monitor& monitor) {
  std::vector<std::int16_t> labels(layout.cells());
  for (std::size_t cell = 0; cell < labels.size(); ++cell) {
    labels[cell] = layout.at(cell) == labeling::kNoLabel ? -1 : layout.at(cell);
  }
  write_output(collection_, folder_ / name, [&](const fs::path& temporary) {
    collection_.workers().call(job,
                               {{"item", to_string(item)},
                                {"settings", settings_},
                                {"tile_size", settings_.tile_size},
                                {"labels", pack(labels)},
                                {"classes", json_of(labeller_->classes)},
                                {"out", temporary.string()}},
                               monitor);
  });
}

}  // namespace quadrat::semantic
