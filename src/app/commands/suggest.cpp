#include "quadrat/semantic/suggest.h"

#include "app/commands/table.h"
#include "base/json.h"
#include "quadrat/commands/command.h"
#include "quadrat/search/sheet.h"
#include "storage/collection/outputs.h"

namespace quadrat::commands {
namespace {

class SuggestCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add_many("items", "PATH", items_, "Where to look; with none, across the collection")
        .positional();
    options.add("k", "N", count_, "How many tiles (default 20, at most 1,000)");
    options.add("sheet", "OUT.jpg", sheet_, "Draw the tiles as a contact sheet, numbered alike");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (!sheet_.empty()) check_output(collection, sheet_);
    Answer shown;
    Json tiles = Json::array();
    for (const auto& [tile, labels, classes] :
         semantic::suggest(collection, items_, count_, monitor)) {
      Json json{{"item", to_string(tile)}, {"path", tile.path.string()}, {"region", *tile.region}};
      if (tile.time) json["time"] = *tile.time;
      if (tile.page) json["page"] = *tile.page;
      for (std::size_t rank = 0; rank < labels.size(); ++rank) {
        json["labels"].push_back({{"class", classes[rank].name},
                                  {"class_id", classes[rank].id},
                                  {"code", classes[rank].code},
                                  {"probability", labels[rank].second}});
      }
      tiles.push_back(std::move(json));
      shown.hits.push_back({tile});
    }
    if (!sheet_.empty()) write_sheet(collection, shown, sheet_, monitor);
    return {{"tiles", tiles}};
  }

  std::string text(const Json& result) const override {
    const auto guess = [](const Json& label) {
      return fmt::format("{:.0f}% {}", 100 * label["probability"].get<double>(),
                         label["class"].get<std::string>());
    };
    Table table("rlll");
    for (int number = 0; const Json& tile : result["tiles"]) {
      table.add({std::to_string(++number), guess(tile["labels"][0]), guess(tile["labels"][1]),
                 tile["item"]});
    }
    return table.str();
  }

 private:
  std::vector<Address> items_;
  int count_ = 20;
  std::filesystem::path sheet_;
};

}  // namespace

std::unique_ptr<Command> make_suggest() { return std::make_unique<SuggestCommand>(); }

}  // namespace quadrat::commands
