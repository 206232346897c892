#include <fmt/ranges.h>

#include "app/commands/progress.h"
#include "app/commands/skipped_files.h"
#include "app/commands/table.h"
#include "base/text.h"
#include "quadrat/collection/summary.h"
#include "quadrat/commands/command.h"
#include "records/json.h"
#include "records/model.h"
#include "storage/catalog/schema.h"

namespace quadrat::commands {
namespace {

std::string weights_of(const Json& features) {
  std::string text;
  for (const Block& block : features.get<std::vector<Block>>()) {
    text += fmt::format("{}{}={:.3g}", text.empty() ? "" : ", ", block.name, block.weight);
  }
  return text;
}

void add_settings(Table& table, const Json& settings) {
  if (settings["tiles"].get<bool>()) table.add({"Tile size", settings["tile_size"].dump()});
  for (const auto& [title, key] : {std::pair{"Bands", "bands"}, std::pair{"Range", "range"}}) {
    const auto values = settings[key].get<std::vector<double>>();
    if (!values.empty()) table.add({title, fmt::format("{}", fmt::join(values, ","))});
  }
  if (const auto model = parse_model(settings["model"])) table.add({"Model", model->name});
}

void add_analyses(Table& table, const Json& result) {
  bool is_wanting = false;
  for (const Json& analysis : result["analyses"]) {
    if (analysis["total"] > 0) table.add({"Analysis", progress_text(analysis)});
    is_wanting |= analysis["done"].get<int>() + analysis["failed"].get<int>() < analysis["total"];
  }
  if (result["unfinished"].get<bool>()) {
    table.add({"Unfinished",
               "indexing is under way or was interrupted, so files may be missing; "
               "`quadrat index` completes it"});
  } else if (is_wanting) {
    table.add(
        {"Unfinished", "`quadrat index` adds the missing analyses to the files within reach"});
  }
}

class InfoCommand : public Command {
 public:
  void declare(Options&) override {}

  Json run(Collection& collection, const Monitor&) override {
    const Summary summary = summarise(collection);
    const catalog::Shard& shard = summary.settings.shard;
    return {{"collection", collection.folder().string()},
            {"exists", collection.exists()},
            {"format", catalog::kFormatVersion},
            {"files", summary.files},
            {"videos", summary.videos},
            {"items", summary.items},
            {"tiles", summary.tiles},
            {"marks", summary.marks},
            {"bytes", summary.bytes},
            {"roots", summary.roots},
            {"excludes", summary.settings.excludes},
            {"shard", shard.count > 1 ? Json({shard.number, shard.count}) : Json()},
            {"unfinished", summary.progress.is_unfinished},
            {"analyses", json_of(summary.progress.analyses)},
            {"settings", summary.settings.extract},
            {"features", summary.features},
            {"tile_features", summary.tile_features},
            {"skipped", skipped_as_json(summary.skipped)}};
  }

  std::string text(const Json& result) const override {
    if (!result["exists"].get<bool>()) {
      return fmt::format("There is no collection in {} yet; `quadrat index FOLDER` makes one\n",
                         as_printable(result["collection"].get<std::string>()));
    }
    Table table("ll");
    table.add({"Collection", fmt::format("{} ({:.1f} MB)", result["collection"].get<std::string>(),
                                         result["bytes"].get<double>() / 1e6)});
    table.add({"Holds",
               fmt::format("{} ({}), {}, {}, {}", count_of(result["files"], "file"),
                           count_of(result["videos"], "video"), count_of(result["items"], "item"),
                           count_of(result["tiles"], "tile"), count_of(result["marks"], "mark"))});
    for (const Json& root : result["roots"]) table.add({"Indexes", root});
    for (const Json& glob : result["excludes"]) table.add({"Excludes", glob});
    if (const Json& shard = result["shard"]; !shard.is_null()) {
      table.add(
          {"Shard",
           fmt::format("{0}/{1}: it takes one file in {1}; `quadrat index --shard 1/1` takes all",
                       shard[0].dump(), shard[1].dump())});
    }
    add_settings(table, result["settings"]);
    add_analyses(table, result);
    table.add({"Features", weights_of(result["features"])});
    if (!result["tile_features"].empty()) {
      table.add({"Tile features", weights_of(result["tile_features"])});
    }
    if (!result["skipped"].empty()) {
      table.add({"Skipped", count_of(result["skipped"].size(), "file") + " (--json lists them)"});
    }
    return table.str();
  }
};

}  // namespace

std::unique_ptr<Command> make_info() { return std::make_unique<InfoCommand>(); }

}  // namespace quadrat::commands
