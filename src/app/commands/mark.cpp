// `mark` and `classes`.

#include <fmt/ranges.h>

#include "app/commands/table.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/teaching/classes.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/marks.h"

namespace quadrat::commands {
namespace {

Json json_of(const std::vector<semantic::ClassEntry>& classes) {
  Json list = Json::array();
  for (const semantic::ClassEntry& each : classes) {
    list.push_back(semantic::json_of(each));
    list.back()["marks"] = each.marks;
  }
  return list;
}

Json json_of(const std::vector<semantic::TileMark>& marks) {
  Json list = Json::array();
  for (const auto& [address, class_id, name] : marks) {
    list.push_back({{"item", to_string(address)}, {"class", name}, {"class_id", class_id}});
  }
  return list;
}

Json teaching_of(Collection& collection) {
  const auto [classes, marks] = semantic::read_teaching(collection);
  return {{"classes", json_of(classes)}, {"marks", json_of(marks)}};
}

std::string classes_as_text(const Json& result) {
  if (result["classes"].empty()) return "No classes; try `quadrat mark ITEM --as CLASS`\n";
  Table table("rlrl");
  table.add({"code", "colour", "marks", "class"});
  for (const Json& each : result["classes"]) {
    table.add({each["code"].dump(), each["colour"], each["marks"].dump(), each["name"]});
  }
  return table.str();
}

class MarkCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add_many("items", "ITEM", items_, "Tiles, regions or pictures; with none, list the marks")
        .positional();
    options.add("as", "CLASS", class_, "What they show");
    options.add("class_id", "ID", class_id_, "The same, by the id of a class that exists");
    options.add("remove", "", remove_, "Take their marks away");
    options.add("if_marked", "", if_marked_, "With --remove, pass over items that have none");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (class_.has_value() + class_id_.has_value() + remove_ != (items_.empty() ? 0 : 1)) {
      throw UsageError("give items, and either --as CLASS or --remove");
    }
    if (if_marked_ && !remove_) throw UsageError(About("if_marked"), "needs --remove");
    if (items_.empty()) return teaching_of(collection);
    const semantic::Stroke stroke = paint(collection, monitor);
    return {{"classes", json_of(semantic::list_classes(collection))},
            {"marks", json_of(stroke.made)},
            {"removed", json_of(stroke.removed)}};
  }

  std::string text(const Json& result) const override {
    if (!items_.empty() || result["marks"].empty()) return classes_as_text(result);
    Table table("ll");
    for (const Json& mark : result["marks"]) table.add({mark["class"], mark["item"]});
    return table.str();
  }

 private:
  semantic::Stroke paint(Collection& collection, const Monitor& monitor) const {
    using semantic::IfUnmarked;
    if (class_) return semantic::mark(collection, items_, *class_, monitor);
    if (class_id_) return semantic::mark(collection, items_, *class_id_, monitor);
    return semantic::unmark(collection, items_,
                            if_marked_ ? IfUnmarked::pass_over : IfUnmarked::refuse);
  }

  std::vector<Address> items_;
  std::optional<std::string> class_;
  std::optional<int> class_id_;
  bool remove_ = false;
  bool if_marked_ = false;
};

class ClassesCommand : public Command {
 public:
  void declare(Options& options) override {
    options.add("add", "NAME", added_, "Add a class to mark with, or change its colour");
    options.add("colour", "#RRGGBB", "With --add", [&](const Json& json) {
      colour_ = semantic::parse_colour(read_as<std::string>(json));
      if (!colour_) throw UsageError("{} is not a colour such as #3C1098", dump(json));
    });
    options.add("rename", "NAME", renamed_, "Give this class another name");
    options.add("to", "NAME", new_name_, "With --rename");
    options.add("delete", "NAME", doomed_, "Delete this class and its marks");
    options.add("undelete", "NAME", revived_, "Bring a deleted class back, with its marks");
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (colour_ && !added_) throw UsageError("colour: needs --add NAME");
    if (renamed_.has_value() != new_name_.has_value())
      throw UsageError("rename and to go together");
    semantic::ClassEdits edits{.deleted = doomed_, .undeleted = revived_};
    if (added_) edits.defined = {*added_, colour_};
    if (renamed_) edits.renamed = {*renamed_, *new_name_};
    semantic::edit_classes(collection, edits, monitor);
    Json result = teaching_of(collection);
    result["deleted"] = json_of(semantic::list_deleted_classes(collection));
    return result;
  }

  std::string text(const Json& result) const override {
    std::vector<std::string> deleted;
    for (const Json& each : result["deleted"]) {
      if (each["marks"] == 0) continue;
      deleted.push_back(
          fmt::format("{} ({})", each["name"].get<std::string>(), count_of(each["marks"], "mark")));
    }
    if (deleted.empty()) return classes_as_text(result);
    return fmt::format("{}\nDeleted: {}. `quadrat classes --undelete NAME` undoes a deletion\n",
                       classes_as_text(result), fmt::join(deleted, ", "));
  }

 private:
  std::optional<std::string> added_;
  std::optional<std::uint32_t> colour_;
  std::optional<std::string> renamed_;
  std::optional<std::string> new_name_;
  std::optional<std::string> doomed_;
  std::optional<std::string> revived_;
};

}  // namespace

std::unique_ptr<Command> make_mark() { return std::make_unique<MarkCommand>(); }
std::unique_ptr<Command> make_classes() { return std::make_unique<ClassesCommand>(); }

}  // namespace quadrat::commands
