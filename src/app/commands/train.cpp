#include "quadrat/semantic/train.h"

#include "app/commands/labeller_report.h"
#include "app/commands/semantic_options.h"
#include "base/json.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/label.h"

namespace quadrat::commands {
namespace {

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
    options.add("marks", "", sources.marks, "Use the marked tiles as well as masks or polygons");
    options.add("tile_size", "PIXELS", options_.tile_size,
                "The side of a tile, 16 to 512 (default: the collection's, at first 64)");
    options.add("name", "NAME", options_.name, "Store it as the next version of this labeller");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    Json report = report_on(semantic::train(collection, options_, monitor));
    semantic::label_new_files_if_quick(collection, monitor);
    return report;
  }

  std::string text(const Json& result) const override {
    const char* hint = "\nIt is not in use; `quadrat labellers --use NAME@VERSION` changes that\n";
    return report_as_text(result) + (result["current"].get<bool>() ? "" : hint);
  }

 private:
  semantic::TrainOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_train() { return std::make_unique<TrainCommand>(); }

}  // namespace quadrat::commands
