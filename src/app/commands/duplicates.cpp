#include "quadrat/search/duplicates.h"

#include <fmt/ranges.h>

#include <map>

#include "app/commands/progress.h"
#include "app/commands/query_options.h"
#include "app/commands/table.h"
#include "base/dates.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/query/filters.h"
#include "quadrat/commands/command.h"
#include "storage/collection/outputs.h"

namespace quadrat::commands {
namespace {

Json json_of(const DuplicateGroup& group, std::size_t number) {
  constexpr const char* kStates[] = {"checked", "missing", "unreadable"};
  const Copy& copy = group.copies[number];
  Json json{{"item", to_string(Address{.path = copy.path})},
            {"path", copy.path.string()},
            {"width", copy.size.width},
            {"height", copy.size.height},
            {"bytes", copy.bytes},
            {"date", format_date(copy.date)},
            {"identical", copy.identical},
            {"content", copy.content},
            {"frame", 0},
            {"family", group.family},
            {"role", group.role(number)},
            {"differences", copy.differences},
            {"state", kStates[static_cast<int>(copy.state)]},
            {"frees", copy.frees}};
  if (copy.duration > 0) json["duration"] = copy.duration;
  if (copy.link != Copy::Link::none) {
    json["link"] = copy.link == Copy::Link::hard ? "hard" : "symbolic";
  }
  if (number == 0) json["reason"] = group.reason;
  return json;
}

// Why a best is kept, or what a spare file lacks.
std::string note_on(const Json& file) {
  if (file.contains("reason")) return file["reason"];
  auto phrases = file["differences"].get<std::vector<std::string>>();
  if (file.contains("link")) {
    phrases.push_back(fmt::format("a {} link{}", file["link"].get<std::string>(),
                                  file["frees"] == 0 ? ": deleting it frees no space" : ""));
  }
  return fmt::to_string(fmt::join(phrases, ", "));
}

std::string groups_as_csv(const Json& groups) {
  std::string text = "group,role,path,width,height,bytes,date,family,frees,note\n";
  for (int number = 1; const Json& files : groups) {
    for (const Json& file : files) {
      text +=
          fmt::format("{},{},{},{},{},{},{},{},{},{}\n", number, file["role"].get<std::string>(),
                      csv_text(file["path"].get<std::string>()), file["width"].dump(),
                      file["height"].dump(), file["bytes"].dump(), file["date"].get<std::string>(),
                      file["family"].dump(), file["frees"].dump(), csv_text(note_on(file)));
    }
    ++number;
  }
  return text;
}

// A block for each family.
std::string groups_as_text(const Json& groups) {
  std::map<int, Table> tables;
  for (const Json& files : groups) {
    Table& table = tables.try_emplace(files[0]["family"], "lrrll").first->second;
    for (const Json& file : files) {
      const std::string note = note_on(file);
      table.add({file["role"],
                 fmt::format("{} × {}", file["width"].get<int>(), file["height"].get<int>()),
                 file["state"] == "missing" ? "" : count_of(file["bytes"], "byte"), file["item"],
                 note.empty() ? "" : fmt::format("({})", note)});
    }
  }
  std::string text;
  for (const auto& [family, table] : tables) text += table.str() + "\n";
  return text;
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
    Json items = Json::array();
    Json details = Json::array();
    std::size_t spare = 0;
    std::int64_t frees = 0;
    for (const DuplicateGroup& group : groups) {
      items.emplace_back();
      details.emplace_back();
      for (std::size_t i = 0; i < group.copies.size(); ++i) {
        details.back().push_back(json_of(group, i));
        items.back().push_back(details.back().back()["item"]);
        frees += group.copies[i].frees;
      }
      spare += group.copies.size() - 1;
    }
    Json result{{"groups", std::move(items)},
                {"details", std::move(details)},
                {"spare", spare},
                {"frees", frees}};
    add_progress(result, collection, {}, monitor);
    return result;
  }

  std::string text(const Json& result) const override {
    const Json& groups = result["details"];
    if (csv_) return groups_as_csv(groups);
    if (groups.empty()) return "No copies found\n";
    return fmt::format("{}{} to keep and {} spare, which would free {}; nothing was deleted\n",
                       groups_as_text(groups), count_of(groups.size(), "file"),
                       fmt::group_digits(result["spare"].get<std::size_t>()),
                       count_of(result["frees"], "byte"));
  }

 private:
  Filter filter_;
  bool csv_ = false;
  std::filesystem::path sheet_;
};

}  // namespace

std::unique_ptr<Command> make_duplicates() { return std::make_unique<DuplicatesCommand>(); }

}  // namespace quadrat::commands
