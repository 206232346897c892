#include "app/commands/labeller_report.h"

#include <numeric>

#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "methods/labelling/labeller.h"
#include "methods/sorting/sorter.h"
#include "operations/teaching/classes.h"

namespace quadrat::commands {
namespace {

std::string fraction(const Json& value) {
  return value.is_null() ? "-" : fmt::format("{:.3f}", value.get<double>());
}

std::string confusion_table(const Json& report) {
  const Json& classes = report["classes"];
  const std::string unit = report["kind"];
  Table table("l" + std::string(report["confusion"][0].size() + 2, 'r'));
  std::vector<std::string> header{"class", unit, "accuracy"};
  for (const Json& each : classes) header.push_back("as " + each["name"].get<std::string>());
  if (report["confusion"][0].size() > classes.size()) header.emplace_back("in no class");
  table.add(header);
  for (std::size_t c = 0; c < classes.size(); ++c) {
    std::vector<std::string> row{classes[c]["name"], classes[c][unit].dump(),
                                 fraction(classes[c]["accuracy"])};
    for (const Json& count : report["confusion"][c]) row.push_back(count.dump());
    table.add(row);
  }
  return table.str();
}

// What the reports of both kinds have.
Json common_report(const semantic::StoredLabeller& labeller, const labelling::Confusion& test) {
  Json classes = semantic::json_of(labeller.classes());
  Json confusion = Json::array();
  for (std::size_t c = 0; c < classes.size(); ++c) {
    classes[c]["accuracy"] = test.accuracy_of(c);
    confusion.push_back(std::vector<std::int64_t>(test.counts[c].begin(), test.counts[c].end()));
  }
  const bool is_tested = std::ranges::max(test.counts.values) > 0;
  return {{"name", labeller.name},
          {"version", labeller.version},
          {"current", labeller.is_current},
          {"kind", name_of(labeller.kind)},
          {"accuracy", is_tested ? Json(test.accuracy()) : Json()},
          {"balanced_accuracy", is_tested ? Json(test.balanced_accuracy()) : Json()},
          {"classes", classes},
          {"confusion", confusion}};
}

Json report_on_sorter(const semantic::StoredLabeller& stored) {
  const sorting::Sorter& sorter = *stored.sorter;
  Json report = common_report(stored, sorter.held_out);
  for (std::size_t c = 0; c < sorter.classes.size(); ++c) {
    report["classes"][c]["pictures"] = sorter.examples[c];
  }
  report["pictures"] = std::reduce(sorter.examples.begin(), sorter.examples.end());
  report["held_out"] = "pictures";
  return report;
}

std::string sorter_as_text(const Json& report) {
  const std::string title =
      fmt::format("Sorter {}@{}", report["name"].get<std::string>(), report["version"].get<int>());
  if (report["pictures"] == 0) {
    return title + ", from the classes' names. Without examples, its accuracy is unknown.\n";
  }
  const std::string pictures = count_of(report["pictures"], "picture");
  if (report["accuracy"].is_null()) {
    return fmt::format("{}, from {}. With one file of each class, its accuracy is unknown.\n",
                       title, pictures);
  }
  return fmt::format("{}, from {}. Accuracy on held-out pictures: {}\n\n{}", title, pictures,
                     fraction(report["accuracy"]), confusion_table(report));
}

}  // namespace

const char* name_of(LabellerKind kind) {
  return kind == LabellerKind::tiles ? "tiles" : "pictures";
}

Json report_on(const semantic::StoredLabeller& labeller) {
  if (labeller.sorter) return report_on_sorter(labeller);
  const labelling::Report& report = labeller->report;
  const labelling::Confusion& last = report.stages.back().confusion;
  Json result = common_report(labeller, last);
  for (std::size_t c = 0; c < last.counts.rows; ++c)
    result["classes"][c]["tiles"] = last.tiles_of(c);
  Json stages = Json::array();
  for (const auto& [name, counts] : report.stages) {
    stages.push_back({{"name", name},
                      {"accuracy", counts.accuracy()},
                      {"balanced_accuracy", counts.balanced_accuracy()}});
  }
  const double ground_size = labeller->tiles.ground_size;
  result.update({{"tile_size", labeller->tiles.tile_size},
                 {"ground_size", ground_size > 0 ? Json(ground_size) : Json()},
                 {"tiles", report.tiles_given},
                 {"held_out", report.held_out},
                 {"stages", stages}});
  return result;
}

std::string report_as_text(const Json& report) {
  if (report["kind"] == name_of(LabellerKind::pictures)) return sorter_as_text(report);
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
