#include "quadrat/semantic/label.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <unordered_map>

#include "app/commands/skipped_files.h"
#include "app/commands/table.h"
#include "base/text.h"
#include "operations/teaching/classes.h"
#include "operations/teaching/item_frames.h"
#include "operations/teaching/label_outputs.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/sort.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

using labelling::Context;
using semantic::Classes;

double rounded(double probability) { return std::round(1000 * probability) / 1000; }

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
    return rounded(layout.probability(cell, rank));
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

// What labellers of either kind have said so far.
class Findings {
 public:
  void add_classes(const Classes& more) {
    for (const semantic::TileClass& each : more) {
      if (std::ranges::count(classes_, each.id, &semantic::TileClass::id) == 0)
        classes_.push_back(each);
    }
  }

  void add(const Address& item, const Json& fields) {
    const auto [place, is_new] = places_.emplace(to_string(item), pictures_.size());
    if (is_new) pictures_.push_back({{"item", place->first}});
    Json& picture = pictures_[place->second];
    picture.update(fields);
    if (item.time) picture["time"] = *item.time;
    if (item.page) picture["page"] = *item.page;
  }

  void skip(const std::filesystem::path& path, const std::string& reason) {
    if (failures_.emplace(path, reason).second)
      skipped_.push_back({{"path", path.string()}, {"reason", reason}});
  }

  Json finish(Json written) && {
    if (pictures_.empty() && skipped_.empty()) {
      throw Error("there is nothing to label; name pictures or videos, or index some");
    }
    if (pictures_.empty()) {
      throw Error("{}: {}", skipped_[0]["path"].get<std::string>(),
                  skipped_[0]["reason"].get<std::string>());
    }
    return {{"classes", semantic::json_of(classes_)},
            {"pictures", std::move(pictures_)},
            {"skipped", std::move(skipped_)},
            {"written", std::move(written)}};
  }

 private:
  Classes classes_;
  Json pictures_ = Json::array();
  std::unordered_map<std::string, std::size_t> places_;  // of each item among the pictures
  Json skipped_ = Json::array();
  std::set<std::pair<std::filesystem::path, std::string>> failures_;
};

// A row for each picture: its class if a sorter has spoken, and its shares if a tile labeller has.
std::string pictures_as_text(const Json& pictures) {
  const auto having = [&](const char* field) {
    return std::ranges::find_if(pictures, [&](const Json& each) { return each.contains(field); });
  };
  const bool is_sorted = having("class") != pictures.end();
  const Json shares =
      having("shares") == pictures.end() ? Json::object() : (*having("shares"))["shares"];
  const auto percent = [](const Json& fraction) {
    return fraction.is_null() ? "" : fmt::format("{:.0f}%", 100 * fraction.get<double>());
  };
  std::vector<std::string> header;
  if (is_sorted) header = {"class", "confidence"};
  for (const auto& each : shares.items()) header.push_back(each.key());
  header.emplace_back("item");
  Table table((is_sorted ? "lr" : "") + std::string(shares.size(), 'r') + "l");
  table.add(header);
  for (Json picture : pictures) {
    std::vector<std::string> row;
    if (is_sorted) {
      const Json name = picture.value("class", Json(""));
      row = {name.is_null() ? "(none of these)" : name.get<std::string>(),
             percent(picture["confidence"])};
    }
    for (const auto& each : shares.items()) row.push_back(percent(picture["shares"][each.key()]));
    row.push_back(picture["item"]);
    table.add(row);
  }
  return table.str();
}

class LabelCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_many("items", "PATH", items_, "Files and folders; with none, the whole collection")
        .positional();
    options.add("out", "DIR", out_, "Write overlays, label GeoTIFFs and shares.csv here");
    options.add("no_context", "", no_context_, "Judge each tile without its neighbours");
    options.add("greedy", "", greedy_, "Use neighbours as the paper does, in one greedy pass");
    options.add(
        "probabilities", "", probabilities_,
        "Add each tile's three best labels to the JSON, or a sorter's chance of each class");
    options.add("labeller", "NAME[@VERSION]", reference_, "Use this one, not the current ones");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    const bool has_tiles =
        semantic::find_labeller(collection, reference_).kind == LabellerKind::tiles;
    const bool is_for_tiles = !out_.empty() || no_context_ || greedy_;
    const semantic::ItemFrames chosen(collection, items_, monitor);
    Findings findings;
    if (!has_tiles && !is_for_tiles) {
      sort(collection, chosen, findings, monitor);
      return std::move(findings).finish(Json::array());
    }
    Json written = label_tiles(collection, chosen, findings, monitor);
    // The probabilities of tiles take the field `confidence`.
    if (reference_.empty() && !probabilities_ &&
        semantic::current_labeller(collection, LabellerKind::pictures)) {
      if (const auto failure =
              semantic::failure_of([&] { sort(collection, chosen, findings, monitor); })) {
        monitor.warn(failure->what());
      }
    }
    return std::move(findings).finish(std::move(written));
  }

  std::string text(const Json& result) const override {
    std::string text = pictures_as_text(result["pictures"]) + skipped_as_text(result["skipped"]);
    if (!out_.empty()) {
      text += fmt::format("Wrote {} to {}\n", count_of(result["written"].size(), "file"),
                          as_printable(out_.native()));
    }
    return text;
  }

 private:
  void sort(Collection& collection, const semantic::ItemFrames& chosen, Findings& findings,
            const Monitor& monitor) const {
    const auto sorter = semantic::load_sorter(collection, reference_);
    const Classes& classes = sorter.classes();
    findings.add_classes(classes);
    const auto add = [&](const semantic::SortedFile& file) {
      if (!file.failure.empty()) {
        findings.skip(file.outline.path, file.failure);
        return;
      }
      for (const std::size_t frame : chosen.frames_of(file.outline)) {
        const auto& [label, confidence, chances] = file.frames[frame];
        Json fields{{"class", label == labelling::kNoLabel ? Json() : Json(classes[label].name)},
                    {"confidence", confidence}};
        for (std::size_t c = 0; c < classes.size() && probabilities_; ++c) {
          fields["probabilities"][classes[c].name] = rounded(chances[c]);
        }
        findings.add(file.outline.address(frame), fields);
      }
    };
    semantic::sort_files(collection, sorter, chosen.files(), monitor, add);
  }

  // Returns the files that it wrote.
  Json label_tiles(Collection& collection, const semantic::ItemFrames& chosen, Findings& findings,
                   const Monitor& monitor) const {
    const auto labeller = semantic::load_labeller(collection, reference_);
    findings.add_classes(labeller->classes);
    std::optional<semantic::LabelWriter> writer;
    if (!out_.empty()) writer.emplace(collection, labeller, out_);
    const auto add = [&](const semantic::LabelledFile& file) {
      if (!file.failure.empty()) {
        findings.skip(file.outline.path, file.failure);
        return;
      }
      if (std::ranges::all_of(file.layouts, &labelling::Layout::is_blank)) {
        monitor.warn(fmt::format("{}: holds no whole tile of {} pixels with data",
                                 file.outline.path.string(), labeller->tiles.tile_size));
      }
      const std::vector<std::size_t> frames = chosen.frames_of(file.outline);
      for (const std::size_t frame : frames) {
        findings.add(file.outline.address(frame), json_of(file.layouts[frame], labeller));
      }
      if (writer) writer->add(file, frames, monitor);
    };
    semantic::label_files(collection, labeller, chosen.files(), context(), monitor, add);
    return writer ? Json(std::move(*writer).finish()) : Json::array();
  }

  Context context() const {
    if (no_context_ && greedy_) throw UsageError("choose either no-context or greedy");
    if (greedy_) return Context::greedy;
    return no_context_ ? Context::none : Context::full;
  }

  Json json_of(const labelling::Layout& layout, const semantic::StoredLabeller& labeller) const {
    const Classes& classes = labeller->classes;
    Json picture{
        {"tile_size", labeller->tiles.tile_size},
        {"labels", grid_of(layout, [&](auto cell) { return classes[layout.at(cell)].name; })}};
    const std::vector<float> shares = layout.shares(classes.size());
    for (std::size_t c = 0; c < classes.size(); ++c) picture["shares"][classes[c].name] = shares[c];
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
