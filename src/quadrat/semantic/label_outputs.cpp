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

void draw(Collection& collection, const char* job, const StoredLabeller& labeller,
          const Address& item, const labeling::Layout& layout, const fs::path& out,
          const Monitor& monitor) {
  Json classes = Json::array();
  for (const auto& [name, colour] : labeller->classes) {
    classes.push_back({{"name", name}, {"colour", colour}});
  }
  const Bytes best(layout.labels.data(), layout.labels.data() + layout.cells());
  collection.workers().call(job,
                            {{"item", to_string(item)},
                             {"settings", SceneReader(collection, labeller->tiles).settings()},
                             {"tile_size", labeller->tiles.tile_size},
                             {"labels", pack(best)},
                             {"classes", std::move(classes)},
                             {"out", out.string()}},
                            monitor);
}

}  // namespace

LabelWriter::LabelWriter(Collection& collection, const StoredLabeller& labeller, fs::path folder)
    : collection_(collection),
      labeller_(labeller),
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
      write("overlay", fmt::format("{}.{:09.3f}s{}", stem, frame.time, kOverlay), item, layout,
            monitor);
    } else {
      shares_ += ",,,";
      write("overlay", stem + kOverlay, item, layout, monitor);
      write("label_geotiff", stem + kRaster, item, layout, monitor);
    }
    for (const float share : layout.shares(labeller_->classes.size())) {
      shares_ += fmt::format(",{:.4f}", share);
    }
    shares_ += "\n";
  }
}

std::vector<fs::path> LabelWriter::finish() && {
  write_output(collection_, folder_ / kShares, shares_);
  written_.push_back(folder_ / kShares);
  return std::move(written_);
}

std::string LabelWriter::unused_stem(const fs::path& path) {
  std::string stem = path.stem();
  for (int copy = 2; !stems_.insert(fold_case(stem)).second; ++copy) {
    stem = fmt::format("{}-{}", path.stem().string(), copy);
  }
  return stem;
}

void LabelWriter::write(const char* job, const std::string& name, const Address& item,
                        const labeling::Layout& layout, const Monitor& monitor) {
  write_output(collection_, folder_ / name, [&](const fs::path& temporary) {
    draw(collection_, job, labeller_, item, layout, temporary, monitor);
  });
  written_.push_back(folder_ / name);
}

void write_label_geotiff(Collection& collection, const fs::path& picture, const fs::path& out,
                         const Monitor& monitor) {
  const StoredLabeller labeller = load_labeller(collection);
  label_files(collection, labeller, {&picture, 1}, labeling::Context::full, monitor,
              [&](const LabelledFile& file) {
                if (!file.failure.empty()) throw Error("{}: {}", picture.string(), file.failure);
                if (file.outline.info.kind == Kind::video) {
                  throw UsageError("{}: a video has no label GeoTIFF", picture.string());
                }
                draw(collection, "label_geotiff", labeller, {picture}, file.layouts.at(0), out,
                     monitor);
              });
}

}  // namespace quadrat::semantic
