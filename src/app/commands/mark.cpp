// `mark` and `classes`. Both answer with all that has been taught.

#include <algorithm>

#include "app/commands/table.h"
#include "base/json.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/marks.h"

namespace quadrat::commands {
namespace {

Json teaching_of(Collection& collection) {
  const auto [classes, marks] = semantic::read_teaching(collection);
  Json result{{"classes", semantic::json_of(classes)}, {"marks", Json::array()}};
  for (std::size_t c = 0; c < classes.size(); ++c) {
    result["classes"][c]["marks"] =
        std::ranges::count(marks, classes[c].name, &catalog::Mark::name);
  }
  for (const catalog::Mark& mark : marks) {
    result["marks"].push_back({{"item", to_string(mark.address)}, {"class", mark.name}});
  }
  return result;
}

std::string classes_as_text(const Json& result) {
  if (result["classes"].empty()) return "No classes; try `quadrat mark ITEM --as CLASS`\n";
  Table table("lrl");
  table.add({"colour", "marks", "class"});
  for (const Json& each : result["classes"]) {
    table.add({each["colour"], each["marks"].dump(), each["name"]});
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
    options.add("remove", "", remove_, "Take their marks away");
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (class_.has_value() + remove_ != (items_.empty() ? 0 : 1)) {
      throw UsageError("give items, and either --as CLASS or --remove");
    }
    if (class_) semantic::mark(collection, items_, *class_, monitor);
    if (remove_) semantic::unmark(collection, items_);
    return teaching_of(collection);
  }

  std::string text(const Json& result) const override {
    if (!items_.empty() || result["marks"].empty()) return classes_as_text(result);
    Table table("ll");
    for (const Json& mark : result["marks"]) table.add({mark["class"], mark["item"]});
    return table.str();
  }

 private:
  std::vector<Address> items_;
  std::optional<std::string> class_;
  bool remove_ = false;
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
  }

  Json run(Collection& collection, const Monitor&) override {
    if (colour_ && !added_) throw UsageError("colour: needs --add NAME");
    if (renamed_.has_value() != new_name_.has_value())
      throw UsageError("rename and to go together");
    if (added_) semantic::define_class(collection, *added_, colour_);
    if (renamed_) semantic::rename_class(collection, *renamed_, *new_name_);
    if (doomed_) semantic::delete_class(collection, *doomed_);
    return teaching_of(collection);
  }

  std::string text(const Json& result) const override { return classes_as_text(result); }

 private:
  std::optional<std::string> added_;
  std::optional<std::uint32_t> colour_;
  std::optional<std::string> renamed_;
  std::optional<std::string> new_name_;
  std::optional<std::string> doomed_;
};

}  // namespace

std::unique_ptr<Command> make_mark() { return std::make_unique<MarkCommand>(); }
std::unique_ptr<Command> make_classes() { return std::make_unique<ClassesCommand>(); }

}  // namespace quadrat::commands
