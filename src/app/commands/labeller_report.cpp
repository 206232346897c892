#include "app/commands/labeller_report.h"

#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "methods/labelling/labeller.h"
#include "operations/teaching/classes.h"

namespace quadrat::commands {
namespace {

std::string fraction(const Json& value) {
  return value.is_null() ? "-" : fmt::format("{:.3f}", value.get<double>());
}

std::string confusion_table(const Json& report) {
  const Json& classes = report["classes"];
  Table table("l" + std::string(classes.size() + 2, 'r'));
  std::vector<std::string> header{"class", "tiles", "accuracy"};
  for (const Json& each : classes) header.push_back("as " + each["name"].get<std::string>());
  table.add(header);
  for (std::size_t c = 0; c < classes.size(); ++c) {
    std::vector<std::string> row{classes[c]["name"], classes[c]["tiles"].dump(),
                                 fraction(classes[c]["accuracy"])};
    for (const Json& count : report["confusion"][c]) row.push_back(count.dump());
    table.add(row);
  }
  return table.str();
}

}  // namespace

Json report_on(const semantic::StoredLabeller& labeller) {
  const labelling::Report& report = labeller->report;
  const labelling::Confusion& last = report.stages.back().confusion;
  Json classes = semantic::json_of(labeller->classes);
  Json confusion = Json::array();
  for (std::size_t c = 0; c < classes.size(); ++c) {
    classes[c]["tiles"] = last.tiles_of(c);
    classes[c]["accuracy"] = last.accuracy_of(c);
    confusion.push_back(std::vector<std::int64_t>(last.counts[c].begin(), last.counts[c].end()));
  }
  Json stages = Json::array();
  for (const auto& [name, counts] : report.stages) {
    stages.push_back({{"name", name},
                      {"accuracy", counts.accuracy()},
                      {"balanced_accuracy", counts.balanced_accuracy()}});
  }
  const double ground_size = labeller->tiles.ground_size;
  return {{"name", labeller.name},
          {"version", labeller.version},
          {"current", labeller.is_current},
          {"tile_size", labeller->tiles.tile_size},
          {"ground_size", ground_size > 0 ? Json(ground_size) : Json()},
          {"tiles", report.tiles_given},
          {"held_out", report.held_out},
          {"accuracy", last.accuracy()},
          {"balanced_accuracy", last.balanced_accuracy()},
          {"classes", classes},
          {"confusion", confusion},
          {"stages", stages}};
}

std::string report_as_text(const Json& report) {
  Table stages("lrr");
  stages.add({"stage", "accuracy", "balanced"});
  for (const Json& stage : report["stages"]) {
    stages.add({stage["name"], fraction(stage["accuracy"]), fraction(stage["balanced_accuracy"])});
  }
  return fmt::format("Labeller {}@{}, from {} of {} pixels. Accuracy on held-out {}:\n\n{}\n{}",
                     report["name"].get<std::string>(), report["version"].get<int>(),
                     count_of(report["tiles"], "tile"), report["tile_size"].get<int>(),
                     as_printable(report["held_out"].get<std::string>()), confusion_table(report),
                     stages.str());
}

}  // namespace quadrat::commands
