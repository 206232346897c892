#include "quadrat/search/duplicates.h"

#include "app/commands/query_options.h"
#include "app/commands/table.h"
#include "base/dates.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/query/scope.h"
#include "quadrat/commands/command.h"
#include "storage/collection/outputs.h"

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

const char* role_of(const Json& file) {
  if (file.contains("reason")) return "best";
  return file["identical"] ? "same" : "copy";
}

std::string groups_as_csv(const Json& groups) {
  std::string text = "group,role,path,width,height,bytes,date\n";
  for (int number = 1; const Json& files : groups) {
    for (const Json& file : files) {
      text +=
          fmt::format("{},{},{},{},{},{},{}\n", number, role_of(file),
                      csv_text(file["path"].get<std::string>()), file["width"].dump(),
                      file["height"].dump(), file["bytes"].dump(), file["date"].get<std::string>());
    }
    ++number;
  }
  return text;
}

std::string group_as_text(const Json& files) {
  Table table("lrrll");
  for (const Json& file : files) {
    const bool is_best = file.contains("reason");
    table.add({role_of(file),
               fmt::format("{} × {}", file["width"].get<int>(), file["height"].get<int>()),
               count_of(file["bytes"], "byte"), file["item"],
               is_best ? fmt::format("({})", file["reason"].get<std::string>()) : ""});
  }
  return table.str();
}

class DuplicatesCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add_many("folders", "DIR", filter_.under, "Only files in these folders, as with --under")
        .naming(Option::Names::nothing)
        .positional();
    options.add("csv", "", csv_, "Print the files as CSV, with the number of each one's group");
    options.add("sheet", "OUT.jpg", sheet_, "Draw the groups as a contact sheet");
    declare_filter(options, filter_);
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (!sheet_.empty()) check_output(collection, sheet_);
    const std::vector<DuplicateGroup> groups = find_duplicates(collection, filter_, monitor);
    warn_of_unknown_folders(collection, filter_, monitor);
    if (!sheet_.empty()) write_sheet(collection, groups, sheet_, monitor);
    Json result{{"groups", Json::array()}, {"details", Json::array()}};
    for (const auto& [copies, reason] : groups) {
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
    if (csv_) return groups_as_csv(groups);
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
  bool csv_ = false;
  std::filesystem::path sheet_;
};

}  // namespace

std::unique_ptr<Command> make_duplicates() { return std::make_unique<DuplicatesCommand>(); }

}  // namespace quadrat::commands
