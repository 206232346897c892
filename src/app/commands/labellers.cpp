#include "quadrat/semantic/labellers.h"

#include "app/commands/labeller_report.h"
#include "app/commands/table.h"
#include "base/dates.h"
#include "base/json.h"
#include "quadrat/commands/command.h"

namespace quadrat::commands {
namespace {

class LabellersCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("use", "NAME[@VERSION]", used_, "Make this labeller the current one");
    options.add("import", "FILE", imported_, "Add a labeller's file, and make it current");
    options.add("export", "FILE", exported_, "Write the current labeller to a file");
    options.add("name", "NAME", name_, "Import under this name, or export this labeller");
    options.add("delete", "NAME[@VERSION]", doomed_, "Delete this version, or the latest");
  }

  Json run(Collection& collection, const Monitor&) override {
    if (!imported_.empty()) {
      semantic::import_labeller(collection, name_.empty() ? imported_.stem().string() : name_,
                                imported_);
    }
    if (used_) semantic::use_labeller(collection, *used_);
    if (!exported_.empty()) semantic::export_labeller(collection, name_, exported_);
    if (doomed_ && doomed_->empty()) throw UsageError("delete: name a labeller");
    if (doomed_) semantic::delete_labeller(collection, *doomed_);

    Json list = Json::array();
    for (const semantic::StoredLabeller& each : semantic::list_labellers(collection)) {
      list.push_back({{"name", each.name},
                      {"version", each.version},
                      {"created", format_date(each.created)},
                      {"current", each.is_current}});
    }
    return {{"labellers", list},
            {"current", list.empty() ? Json() : report_on(semantic::load_labeller(collection))}};
  }

  std::string text(const Json& result) const override {
    if (result["current"].is_null()) return "No labellers; make one with `quadrat train`\n";
    Table table("lrll");
    table.add({"name", "version", "created", ""});
    for (const Json& each : result["labellers"]) {
      table.add({each["name"], each["version"].dump(), each["created"],
                 each["current"].get<bool>() ? "current" : ""});
    }
    return table.str() + "\n" + report_as_text(result["current"]);
  }

 private:
  std::optional<std::string> used_;
  std::optional<std::string> doomed_;
  std::filesystem::path imported_;
  std::filesystem::path exported_;
  std::string name_;
};

}  // namespace

std::unique_ptr<Command> make_labellers() { return std::make_unique<LabellersCommand>(); }

}  // namespace quadrat::commands
