#include "operations/teaching/label_outputs.h"

#include "base/text.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/scenes.h"
#include "protocol/workers/pool.h"
#include "records/frame_times.h"
#include "records/json.h"
#include "storage/collection/outputs.h"

namespace quadrat::semantic {
namespace {

namespace fs = std::filesystem;

using Form = requests::DrawLabels::Form;

constexpr const char* kOverlay = ".overlay.jpg";
constexpr const char* kRaster = ".labels.tif";
constexpr const char* kShares = "shares.csv";

void draw(Collection& collection, requests::DrawLabels::Form form, const StoredLabeller& labeller,
          const Address& item, const labelling::Layout& layout, const fs::path& out,
          const Monitor& monitor) {
  const Bytes best(layout.labels.data(), layout.labels.data() + layout.cells());
  const SceneReader scenes(collection, labeller->tiles);
  collection.workers().call(
      requests::DrawLabels{form, item, scenes.settings(), best, labeller->classes, out}, monitor);
}

}  // namespace

LabelWriter::LabelWriter(Collection& collection, const StoredLabeller& labeller, fs::path folder)
    : collection_(collection),
      labeller_(labeller),
      folder_(std::move(folder)),
      shares_("item,time,start,end") {
  std::error_code error;
  fs::create_directories(folder_, error);
  if (error) throw Error(About(folder_), "{}", error.message());
  check_output(collection, folder_ / kShares);
  for (const TileClass& each : labeller->classes) shares_ += "," + csv_text(each.name);
  shares_ += "\n";
}

void LabelWriter::add(const LabelledFile& file, std::span<const std::size_t> frames,
                      const Monitor& monitor) {
  const std::string stem = unused_stem(file.outline.path);
  for (const std::size_t number : frames) {
    const labelling::Layout& layout = file.layouts[number];
    if (layout.cells() == 0) continue;
    const Address item = file.outline.address(number);
    const Frame& frame = file.outline.frames[number];
    shares_ += csv_text(to_string(item));
    if (item.time) {
      shares_ += fmt::format(",{:.3f},{:.3f},{:.3f}", frame.time, frame.start, frame.end);
      write(Form::overlay, fmt::format("{}.{:09.3f}s{}", stem, frame.time, kOverlay), item, layout,
            monitor);
    } else {
      shares_ += ",,,";
      const std::string name = item.page ? fmt::format("{}.page{}", stem, *item.page) : stem;
      write(Form::overlay, name + kOverlay, item, layout, monitor);
      write(Form::geotiff, name + kRaster, item, layout, monitor);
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

void LabelWriter::write(requests::DrawLabels::Form form, const std::string& name,
                        const Address& item, const labelling::Layout& layout,
                        const Monitor& monitor) {
  write_output(collection_, folder_ / name, [&](const fs::path& temporary) {
    draw(collection_, form, labeller_, item, layout, temporary, monitor);
  });
  written_.push_back(folder_ / name);
}

void write_label_geotiff(Collection& collection, const Address& picture, const fs::path& out,
                         const Monitor& monitor) {
  const StoredLabeller labeller = load_labeller(collection);
  label_files(collection, labeller, {&picture.path, 1}, labelling::Context::full, monitor,
              [&](const LabelledFile& file) {
                if (!file.failure.empty()) throw Error(About(picture.path), "{}", file.failure);
                if (file.outline.info.kind == Kind::video) {
                  throw UsageError(About(picture.path), "a video has no label GeoTIFF");
                }
                check_times(picture, file.outline.info);
                draw(collection, Form::geotiff, labeller, picture,
                     file.layouts.at(picture.page.value_or(1) - 1), out, monitor);
              });
}

}  // namespace quadrat::semantic
