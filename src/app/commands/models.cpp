#include "operations/analysis/models.h"

#include "app/commands/progress.h"
#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "quadrat/collection/summary.h"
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
  const auto folder = download_folder(model.name);
  std::error_code ignored;
  return {{"name", model.name},
          {"summary", model.summary},
          {"licence", model.licence},
          {"megabytes", model.megabytes},
          {"reads_text", model.reads_text},
          {"downloaded", std::filesystem::exists(download_receipt(folder, ""), ignored) &&
                             !lacks_text_tower(folder)}};
}

void add_times(Json& recommended, Collection& collection, const Monitor& monitor) {
  const Pace pace = measure_pace(collection, monitor);
  const std::size_t items = summarise(collection).items;
  for (std::size_t i = 0; i < recommended.size(); ++i) {
    const double each = pace.seconds_for(recommended_models()[i]);
    recommended[i].update({{"seconds_each", each}, {"seconds", each * items}});
  }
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
    options.add("timed", "", is_timed_, "Measure how long each would take on this machine");
    options.add("decline", "", declines_, "Let this collection offer no model any more");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    Json result{{"recommended", Json::array()}};
    if (!chosen_.empty()) {
      const auto index = make_command("index");
      Options options;
      index->declare(options);
      options.assign({{"model", chosen_}, {"words", true}});
      result["index"] = index->run(collection, monitor);
    }
    if (declines_) decline_model(collection, monitor);
    result["offer"] = should_offer_model(collection);
    const auto current = model_in_use(collection);
    result["current"] = current ? json_of(*current) : Json();
    for (const auto& model : recommended_models()) result["recommended"].push_back(json_of(model));
    if (is_timed_) add_times(result["recommended"], collection, monitor);
    return result;
  }

  std::string text(const Json& result) const override {
    Table table(is_timed_ ? "lrrll" : "lrll");
    const auto add = [&](std::vector<std::string> cells, const std::string& time) {
      if (is_timed_) cells.insert(cells.begin() + 2, time);
      table.add(cells);
    };
    add({"Model", "Download", "Licence", "For"}, "Time");
    for (const Json& model : result["recommended"]) {
      add({model["name"], model["downloaded"] ? "done" : dump(model["megabytes"]) + " MB",
           model["licence"], model["summary"]},
          rough_duration(model.value("seconds", 0.0)));
    }
    const Json& current = result["current"];
    return table.str() + "\n" +
           (current.is_null() ? "None is in use; `quadrat index --model NAME` adds one"
                              : "In use: " + as_printable(current["name"].get<std::string>())) +
           "\n";
  }

 private:
  std::string chosen_;
  bool is_timed_ = false;
  bool declines_ = false;
};

}  // namespace

std::unique_ptr<Command> make_models() { return std::make_unique<ModelsCommand>(); }

}  // namespace quadrat::commands
