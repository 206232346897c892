#include "quadrat/search/duplicates.h"

#include "quadrat/base/dates.h"
#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/commands/command.h"
#include "quadrat/commands/query_options.h"
#include "quadrat/commands/table.h"

namespace quadrat::commands {
namespace {

Json json_of(const Copy& copy, const Copy& best) {
  Json json{{"item", to_string(Address{.path = copy.path})},
            {"path", copy.path.string()},
            {"width", copy.size.width},
            {"height", copy.size.height},
            {"bytes", copy.bytes},
            {"date", format_date(copy.date)},
            {"identical", copy.content == best.content},
            {"content", copy.content},
            {"frame", 0}};
  if (copy.duration > 0) json["duration"] = copy.duration;
  return json;
}

std::string group_as_text(const Json& files) {
  Table table("lrrll");
  for (const Json& file : files) {
    const bool is_best = file.contains("reason");
    const char* likeness = file["identical"] ? "same" : "copy";
    table.add({is_best ? "best" : likeness,
               fmt::format("{} × {}", file["width"].get<int>(), file["height"].get<int>()),
               count_of(file["bytes"], "byte"), file["item"],
               is_best ? fmt::format("({})", file["reason"].get<std::string>()) : ""});
  }
  return table.str();
}

class DuplicatesCommand : public Command {
 public:
  void declare(Options& options) override { declare_filter(options, filter_); }

  Json run(Collection& collection, const Monitor& monitor) override {
    Json result{{"groups", Json::array()}, {"details", Json::array()}};
    for (const auto& [copies, reason] : find_duplicates(collection, filter_, monitor)) {
      Json items;
      Json details;
      for (const Copy& copy : copies) {
        details.push_back(json_of(copy, copies.front()));
        items.push_back(details.back()["item"]);
      }
      details.front()["reason"] = reason;
      result["groups"].push_back(std::move(items));
      result["details"].push_back(std::move(details));
    }
    return result;
  }

  std::string text(const Json& result) const override {
    const Json& groups = result["details"];
    if (groups.empty()) return "No copies found\n";
    std::string text;
    std::size_t files = 0;
    for (const Json& group : groups) {
      text += group_as_text(group) + "\n";
      files += group.size();
    }
    return text + fmt::format("{} in {}; nothing was deleted\n", count_of(files, "file"),
                              count_of(groups.size(), "group"));
  }

 private:
  Filter filter_;
};

}  // namespace

std::unique_ptr<Command> make_duplicates() { return std::make_unique<DuplicatesCommand>(); }

}  // namespace quadrat::commands
