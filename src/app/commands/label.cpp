#include "quadrat/semantic/label.h"

#include <algorithm>
#include <cmath>

#include "app/commands/skipped_files.h"
#include "app/commands/table.h"
#include "base/text.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/item_frames.h"
#include "operations/teaching/label_outputs.h"
#include "quadrat/commands/command.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

using labelling::Context;
using semantic::Classes;

// Rows of what `describe` makes of each cell; null for a tile with no data.
Json grid_of(const labelling::Layout& layout, const std::function<Json(std::size_t)>& describe) {
  Json rows = Json::array();
  for (std::size_t cell = 0; cell < layout.cells(); ++cell) {
    if (cell % layout.columns == 0) rows.push_back(Json::array());
    rows.back().push_back(layout.at(cell) == labelling::kNoLabel ? Json() : describe(cell));
  }
  return rows;
}

void add_probabilities(Json& picture, const labelling::Layout& layout, const Classes& classes) {
  const auto probability = [&](std::size_t cell, std::size_t rank) {
    return std::round(1000 * layout.probability(cell, rank)) / 1000;
  };
  picture["confidence"] = grid_of(layout, [&](std::size_t cell) { return probability(cell, 0); });
  picture["probabilities"] = grid_of(layout, [&](std::size_t cell) {
    Json best;
    for (std::size_t rank = 0; rank < std::min(labelling::Layout::kRanks, classes.size()); ++rank) {
      best[classes[layout.at(cell, rank)].name] = probability(cell, rank);
    }
    return best;
  });
}

class LabelCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_many("items", "PATH", items_, "Files and folders; with none, the whole collection")
        .positional();
    options.add("out", "DIR", out_, "Write overlays, label GeoTIFFs and shares.csv here");
    options.add("no_context", "", no_context_, "Judge each tile without its neighbours");
    options.add("greedy", "", greedy_, "Use neighbours as the paper does, in one greedy pass");
    options.add("probabilities", "", probabilities_,
                "Add each tile's three best labels to the JSON");
    options.add("labeller", "NAME[@VERSION]", reference_, "Use this one, not the current one");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    const auto labeller = semantic::load_labeller(collection, reference_);
    const semantic::ItemFrames chosen(collection, items_, monitor);
    std::optional<semantic::LabelWriter> writer;
    if (!out_.empty()) writer.emplace(collection, labeller, out_);

    Json pictures = Json::array();
    Json skipped = Json::array();
    const auto add = [&](const semantic::LabelledFile& file) {
      if (!file.failure.empty()) {
        skipped.push_back({{"path", file.outline.path.string()}, {"reason", file.failure}});
        return;
      }
      if (std::ranges::all_of(file.layouts, &labelling::Layout::is_blank)) {
        monitor.warn(fmt::format("{}: holds no whole tile of {} pixels with data",
                                 file.outline.path.string(), labeller->tiles.tile_size));
      }
      const std::vector<std::size_t> frames = chosen.frames_of(file.outline);
      for (const std::size_t frame : frames) pictures.push_back(json_of(file, frame, labeller));
      if (writer) writer->add(file, frames, monitor);
    };
    semantic::label_files(collection, labeller, chosen.files(), context(), monitor, add);
    if (pictures.empty() && skipped.empty()) {
      throw Error("there is nothing to label; name pictures or videos, or index some");
    }
    if (pictures.empty()) {
      throw Error("{}: {}", skipped[0]["path"].get<std::string>(),
                  skipped[0]["reason"].get<std::string>());
    }
    return {{"classes", semantic::json_of(labeller->classes)},
            {"pictures", std::move(pictures)},
            {"skipped", std::move(skipped)},
            {"written", writer ? Json(std::move(*writer).finish()) : Json::array()}};
  }

  std::string text(const Json& result) const override {
    std::vector<std::string> header;
    for (const Json& each : result["classes"]) header.push_back(each["name"]);
    Table table(std::string(header.size(), 'r') + "l");
    header.emplace_back("item");
    table.add(header);
    for (const Json& picture : result["pictures"]) {
      std::vector<std::string> row;
      for (const Json& share : picture["shares"]) {
        row.push_back(fmt::format("{:.0f}%", 100 * share.get<double>()));
      }
      row.push_back(picture["item"]);
      table.add(row);
    }
    std::string text = table.str() + skipped_as_text(result["skipped"]);
    if (!out_.empty()) {
      text += fmt::format("Wrote {} to {}\n", count_of(result["written"].size(), "file"),
                          as_printable(out_.native()));
    }
    return text;
  }

 private:
  Context context() const {
    if (no_context_ && greedy_) throw UsageError("choose either no-context or greedy");
    if (greedy_) return Context::greedy;
    return no_context_ ? Context::none : Context::full;
  }

  Json json_of(const semantic::LabelledFile& file, std::size_t frame,
               const semantic::StoredLabeller& labeller) const {
    const Classes& classes = labeller->classes;
    const labelling::Layout& layout = file.layouts[frame];
    const Address item = file.outline.address(frame);
    Json picture{
        {"item", to_string(item)},
        {"tile_size", labeller->tiles.tile_size},
        {"labels", grid_of(layout, [&](auto cell) { return classes[layout.at(cell)].name; })}};
    const std::vector<float> shares = layout.shares(classes.size());
    for (std::size_t c = 0; c < classes.size(); ++c) picture["shares"][classes[c].name] = shares[c];
    if (item.time) picture["time"] = *item.time;
    if (item.page) picture["page"] = *item.page;
    if (probabilities_) add_probabilities(picture, layout, classes);
    return picture;
  }

  std::vector<Address> items_;
  std::filesystem::path out_;
  bool no_context_ = false;
  bool greedy_ = false;
  bool probabilities_ = false;
  std::string reference_;
};

}  // namespace

std::unique_ptr<Command> make_label() { return std::make_unique<LabelCommand>(); }

}  // namespace quadrat::commands
