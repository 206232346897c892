#include "app/commands/query_options.h"
#include "app/commands/table.h"
#include "base/json.h"
#include "quadrat/commands/command.h"
#include "quadrat/search/saved_searches.h"

namespace quadrat::commands {
namespace {

class SearchesCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("delete", "NAME", doomed_, "Delete this search and its marks");
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (doomed_) delete_search(collection, *doomed_, monitor);
    Json searches = Json::array();
    for (const SavedSearch& saved : saved_searches(collection)) {
      searches.push_back({{"name", saved.name}, {"query", arguments_of(saved.query)}});
    }
    return {{"searches", searches}};
  }

  std::string text(const Json& result) const override {
    if (result["searches"].empty()) return "No saved searches; add --save NAME to a search\n";
    Table table("rrl");
    table.add({"liked", "unliked", "name"});
    for (const Json& saved : result["searches"]) {
      const Json& query = saved["query"];
      table.add({std::to_string(query["like"].size()), std::to_string(query["unlike"].size()),
                 saved["name"]});
    }
    return table.str();
  }

 private:
  std::optional<std::string> doomed_;
};

}  // namespace

std::unique_ptr<Command> make_searches() { return std::make_unique<SearchesCommand>(); }

}  // namespace quadrat::commands
