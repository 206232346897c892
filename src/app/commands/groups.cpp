#include "quadrat/search/groups.h"

#include "app/commands/answer_formats.h"
#include "app/commands/progress.h"
#include "app/commands/query_options.h"
#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/query/filters.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/marks.h"
#include "storage/collection/outputs.h"

namespace quadrat::commands {
namespace {

Json details_of(const Group& group) {
  Json typical = Json::array();
  for (const Hit& hit : group.typical) typical.emplace_back(json_of(hit)).erase("distance");
  return {{"size", group.items.size()},
          {"folder", group.folder.empty() ? Json() : Json(to_string(Address{group.folder}))},
          {"typical", std::move(typical)}};
}

std::string overview_as_text(const Json& details) {
  Table table("rrl");
  table.add({"group", "pictures", "most typical"});
  for (int number = 0; const Json& group : details) {
    table.add({std::to_string(++number),
               fmt::format("{}", fmt::group_digits(group["size"].get<std::size_t>())),
               group["typical"][0]["item"]});
  }
  return table.str() +
         "\n--sheet OUT.jpg shows them, --open N lists one, and --as CLASS names it\n";
}

class GroupsCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add_many("folders", "DIR", filter_.under, "Only files in these folders, as with --under")
        .naming(Option::Names::nothing)
        .positional();
    options.add("k", "N", count_, "How many groups, at most 200 (default: as many as stand out)");
    options.add("sheet", "OUT.jpg", sheet_,
                "Draw each group's typical pictures on a contact sheet");
    options.add("open", "N", opened_, "Give only this group, and list all its pictures");
    options.add("as", "CLASS", class_, "With --open, mark its typical pictures with this class");
    declare_filter(options, filter_);
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (class_ && !opened_) throw UsageError(About("as"), "needs --open N, the group to name");
    if (!sheet_.empty()) check_output(collection, sheet_);
    std::vector<Group> groups = find_groups(collection, filter_, count_, monitor);
    warn_of_unknown_folders(collection, filter_, monitor);
    if (opened_ && (*opened_ < 1 || *opened_ > std::ssize(groups))) {
      throw UsageError(About("open"), "there is no group {} among {}", *opened_, groups.size());
    }
    if (!sheet_.empty()) write_sheet(collection, groups, sheet_, monitor);
    if (opened_) groups = {groups[*opened_ - 1]};

    Json result{{"groups", Json::array()}, {"details", Json::array()}};
    for (const Group& group : groups) {
      Json& items = result["groups"].emplace_back(Json::array());
      for (const Address& item : group.items) items.push_back(to_string(item));
      result["details"].push_back(details_of(group));
    }
    if (class_) result["marked"] = name(groups.front(), collection, monitor);
    add_progress(result, collection, {}, monitor);
    return result;
  }

  std::string text(const Json& result) const override {
    if (result["groups"].empty()) return "No pictures\n";
    if (!opened_) return overview_as_text(result["details"]);
    std::string text;
    for (const Json& item : class_ ? result["marked"] : result["groups"][0]) {
      text += as_printable(item.get<std::string>()) + "\n";
    }
    if (!class_) return text;
    return fmt::format("{}Marked {} as {}\n", text, count_of(result["marked"].size(), "picture"),
                       *class_);
  }

 private:
  // Not all its pictures: those at its edge are often something else.
  Json name(const Group& group, Collection& collection, const Monitor& monitor) const {
    std::vector<Address> items;
    std::ranges::transform(group.typical, std::back_inserter(items), &Hit::address);
    Json marked = Json::array();
    for (const auto& mark : semantic::mark(collection, items, *class_, monitor).made) {
      marked.push_back(to_string(mark.address));
    }
    return marked;
  }

  Filter filter_;
  std::optional<int> count_;
  std::filesystem::path sheet_;
  std::optional<int> opened_;
  std::optional<std::string> class_;
};

}  // namespace

std::unique_ptr<Command> make_groups() { return std::make_unique<GroupsCommand>(); }

}  // namespace quadrat::commands
