#include "quadrat/semantic/train.h"

#include <algorithm>

#include "app/commands/labeller_report.h"
#include "app/commands/semantic_options.h"
#include "base/json.h"
#include "operations/teaching/scenes.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/marks.h"
#include "quadrat/semantic/sort.h"

namespace quadrat::commands {
namespace {

bool marks_only_whole_pictures(Collection& collection) {
  return std::ranges::none_of(semantic::read_teaching(collection).marks,
                              [](const auto& mark) { return mark.address.region.has_value(); });
}

class TrainCommand : public Command {
 public:
  void declare(Options& options) override {
    semantic::Sources& sources = options_.sources;
    options.add_many("images", "DIR", sources.images, "The pictures that masks or polygons cover");
    options.add("masks", "DIR", sources.masks, "A mask for each picture, of the same name");
    options.add("classes", "CLASSES.csv", sources.classes,
                "Each class's name, and its #RRGGBB or number in the masks");
    declare_encoding(options, sources.encoding);
    options.add("polygons", "FILE.geojson", sources.polygons, "Areas or points of known class");
    options.add("field", "NAME", sources.field, "The polygons' property that holds their class");
    options.add("marks", "", sources.marks, "Use the marks as well as masks, polygons or folders");
    options.add("tile_size", "PIXELS", options_.tile_size,
                "The side of a tile, 16 to 512 (default: the collection's, at first 64)");
    options.add("name", "NAME", name_, "Store it as the next version of this labeller");
    options.start_heading("Sorting whole pictures");
    options.add_many("folders", "DIR", sorter_.folders,
                     "Each of its subfolders holds the examples of a class");
    options.add("pictures", "", is_of_pictures_, "Learn from the marks on whole pictures");
    options.add_many("text", "CLASS", sorter_.words,
                     "Learn from the classes' names alone; needs a model");
    options.start_heading("");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (is_of_pictures_ || !sorter_.folders.empty() || !sorter_.words.empty()) {
      return report_on(train_sorter(collection, monitor));
    }
    options_.name = name_.value_or(options_.name);
    Json report = report_on(semantic::train(collection, options_, monitor));
    semantic::label_new_files_if_quick(collection, monitor);
    // Such marks may be meant for either kind of labeller.
    if (!has_tile_sources() && marks_only_whole_pictures(collection)) {
      const auto failure = semantic::failure_of(
          [&] { report["sorter"] = report_on(semantic::train_sorter(collection, {}, monitor)); });
      if (failure) monitor.warn(fmt::format("trained no sorter: {}", failure->what()));
    }
    return report;
  }

  std::string text(const Json& result) const override {
    const char* hint = "\nIt is not in use; `quadrat labellers --use NAME@VERSION` changes that\n";
    return report_as_text(result) + (result["current"].get<bool>() ? "" : hint) +
           (result.contains("sorter") ? "\n" + report_as_text(result["sorter"]) : "");
  }

 private:
  bool has_tile_sources() const {
    const semantic::Sources& sources = options_.sources;
    return !sources.images.empty() || !sources.masks.empty() || !sources.classes.empty() ||
           !sources.polygons.empty() || !sources.field.empty() || options_.tile_size;
  }

  semantic::StoredLabeller train_sorter(Collection& collection, const Monitor& monitor) {
    if (has_tile_sources()) {
      throw UsageError(
          "a sorter of whole pictures takes no images, masks, classes, polygons, field or tile "
          "size");
    }
    sorter_.marks = options_.sources.marks || is_of_pictures_;
    sorter_.name = name_.value_or(sorter_.name);
    return semantic::train_sorter(collection, sorter_, monitor);
  }

  semantic::TrainOptions options_;
  semantic::SorterOptions sorter_;
  bool is_of_pictures_ = false;
  std::optional<std::string> name_;
};

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<TrainCommand>(); }

}  // namespace quadrat::commands
