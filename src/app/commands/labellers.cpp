#include "quadrat/semantic/labellers.h"

#include "app/commands/labeller_report.h"
#include "app/commands/table.h"
#include "base/dates.h"
#include "base/json.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/train.h"

namespace quadrat::commands {
namespace {

Json json_of(const semantic::Comparison& comparison) {
  Json scores = Json::array();
  for (const semantic::Comparison::Score& each : comparison.scores) {
    scores.push_back({{"name", each.name},
                      {"version", each.version},
                      {"tiles", each.tiles},
                      {"accuracy", each.accuracy},
                      {"balanced_accuracy", each.balanced_accuracy}});
  }
  return {
      {"test", comparison.test}, {"tiles", comparison.scores.front().tiles}, {"labellers", scores}};
}

std::string comparison_as_text(const Json& comparison) {
  Table table("lrrrr");
  table.add({"name", "version", "tiles", "accuracy", "balanced"});
  for (const Json& each : comparison["labellers"]) {
    table.add({each["name"], each["version"].dump(), each["tiles"].dump(),
               fmt::format("{:.3f}", each["accuracy"].get<double>()),
               fmt::format("{:.3f}", each["balanced_accuracy"].get<double>())});
  }
  return fmt::format("On {}:\n\n{}", comparison["test"].get<std::string>(), table.str());
}

// Returns the very version that is meant.
std::string announce_deletion(Collection& collection, const std::string& reference,
                              const Monitor& monitor) {
  if (reference.empty()) throw UsageError(About("delete"), "name a labeller");
  const semantic::StoredLabeller doomed = semantic::find_labeller(collection, reference);
  std::string version = fmt::format("{}@{}", doomed.name, doomed.version);
  monitor.announce_loss(fmt::format("this erases the {}labeller {}, which no backup holds",
                                    doomed.is_current ? "current " : "", version));
  return version;
}

class LabellersCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("use", "NAME[@VERSION]", used_, "Make this labeller the current one");
    options.add("import", "FILE", imported_, "Add a labeller's file, and make it current");
    options.add("export", "FILE", exported_, "Write the current labeller to a file");
    options.add("name", "NAME", name_, "Import under this name, or export this labeller");
    options.add("delete", "NAME[@VERSION]", doomed_, "Delete this version, or the latest");
    options.add_many("compare", "NAME[@VERSION]", compared_,
                     "Score labellers on the same marks; give it for each");
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    // First, because it may ask, and the command is then run again.
    if (doomed_) doomed_ = announce_deletion(collection, *doomed_, monitor);
    if (!imported_.empty()) {
      semantic::import_labeller(collection, name_.empty() ? imported_.stem().string() : name_,
                                imported_, monitor);
    }
    if (used_) semantic::use_labeller(collection, *used_);
    if (!exported_.empty()) {
      semantic::export_labeller(collection, name_.empty() ? used_.value_or("") : name_, exported_);
    }
    if (doomed_) semantic::delete_labeller(collection, *doomed_);
    if (!imported_.empty() || used_ || doomed_) {
      semantic::label_new_files_if_quick(collection, monitor);
    }

    Json list = Json::array();
    for (const semantic::StoredLabeller& each : semantic::list_labellers(collection)) {
      list.push_back({{"name", each.name},
                      {"version", each.version},
                      {"created", format_date(each.created)},
                      {"kind", name_of(each.kind)},
                      {"current", each.is_current}});
    }
    Json result{{"labellers", list}, {"current", nullptr}, {"sorter", nullptr}};
    if (semantic::current_labeller(collection, LabellerKind::tiles)) {
      result["current"] = report_on(semantic::load_labeller(collection));
    }
    if (semantic::current_labeller(collection, LabellerKind::pictures)) {
      result["sorter"] = report_on(semantic::load_sorter(collection));
    }
    if (!compared_.empty()) {
      result["comparison"] = json_of(semantic::compare_labellers(collection, compared_, monitor));
    }
    return result;
  }

  std::string text(const Json& result) const override {
    if (result["labellers"].empty()) return "No labellers; make one with `quadrat train`\n";
    if (result.contains("comparison")) return comparison_as_text(result["comparison"]);
    Table table("lrlll");
    table.add({"name", "version", "of", "created", ""});
    for (const Json& each : result["labellers"]) {
      table.add({each["name"], each["version"].dump(), each["kind"], each["created"],
                 each["current"].get<bool>() ? "current" : ""});
    }
    std::string text = table.str();
    for (const char* current : {"current", "sorter"}) {
      if (!result[current].is_null()) text += "\n" + report_as_text(result[current]);
    }
    return text;
  }

 private:
  std::optional<std::string> used_;
  std::optional<std::string> doomed_;
  std::filesystem::path imported_;
  std::filesystem::path exported_;
  std::string name_;
  std::vector<std::string> compared_;
};

}  // namespace

std::unique_ptr<Command> make_labellers() { return std::make_unique<LabellersCommand>(); }

}  // namespace quadrat::commands
