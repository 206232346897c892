#include "operations/analysis/models.h"

#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "quadrat/commands/command.h"

namespace quadrat::commands {
namespace {

Json json_of(const Model& model) {
  std::error_code ignored;
  return {{"name", model.name},
          {"folder", model.folder},
          {"present", std::filesystem::is_directory(model.folder, ignored)},
          {"dim", model.dim},
          {"patches", model.patch_dim > 0},
          {"reads_text", model.reads_text()}};
}

Json json_of(const RecommendedModel& model) {
  const auto receipt = download_receipt(download_folder(model.name), "");
  std::error_code ignored;
  return {{"name", model.name},
          {"summary", model.summary},
          {"licence", model.licence},
          {"megabytes", model.megabytes},
          {"reads_text", model.reads_text},
          {"downloaded", std::filesystem::exists(receipt, ignored)}};
}

std::string listed_name(const std::string& name) {
  if (fold_case(name) == "none") return name;
  for (const RecommendedModel& model : recommended_models()) {
    if (fold_case(name) == fold_case(model.name)) return std::string(model.name);
  }
  throw UsageError("'{}' is not a listed model; `index --model` takes any", name);
}

class ModelsCommand : public Command {
 public:
  // Unlike `index --model`, this names no folder, so the server can offer it.
  void declare(Options& options) override {
    options.add("use", "NAME", "Index again with one of the listed models, or with none",
                [&](const Json& json) { chosen_ = listed_name(read_as<std::string>(json)); });
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    Json result{{"recommended", Json::array()}};
    if (!chosen_.empty()) {
      const auto index = make_command("index");
      Options options;
      index->declare(options);
      options.assign({{"model", chosen_}});
      result["index"] = index->run(collection, monitor);
    }
    const auto current = model_in_use(collection);
    result["current"] = current ? json_of(*current) : Json();
    for (const auto& model : recommended_models()) result["recommended"].push_back(json_of(model));
    return result;
  }

  std::string text(const Json& result) const override {
    Table table("lrll");
    table.add({"Model", "Download", "Licence", "For"});
    for (const Json& model : result["recommended"]) {
      table.add({model["name"], model["downloaded"] ? "done" : dump(model["megabytes"]) + " MB",
                 model["licence"], model["summary"]});
    }
    const Json& current = result["current"];
    return table.str() + "\n" +
           (current.is_null() ? "None is in use; `quadrat index --model NAME` adds one"
                              : "In use: " + as_printable(current["name"].get<std::string>())) +
           "\n";
  }

 private:
  std::string chosen_;
};

}  // namespace

std::unique_ptr<Command> make_models() { return std::make_unique<ModelsCommand>(); }

}  // namespace quadrat::commands
