#include "app/server/offered_commands.h"

#include <algorithm>

#include "app/server/known_items.h"
#include "base/json.h"
#include "base/text.h"

namespace quadrat::server {
namespace {

using Names = commands::Option::Names;

constexpr std::string_view kOffered[] = {"search",     "searches",  "list",   "info",  "shots",
                                         "duplicates", "classes",   "mark",   "train", "label",
                                         "suggest",    "labellers", "models", "groups"};

// It names a file on the command line, but also takes a list of items.
constexpr std::string_view kAmong = "among";

// An item, or an object that has one. A search follows a `hash` itself, and says so if that is
// gone; other commands are given the item as it is called now.
void admit_item(Json& value, const KnownItems& known, bool is_for_search) {
  if (!value.contains("item")) value = {{"item", commands::read_as<std::string>(value)}};
  auto item = commands::read_as<std::string>(value["item"]);
  const auto hash = commands::read_as<std::string>(value.value("hash", Json("")));
  if (!hash.empty()) item = known.follow(item, hash);
  if (!known.contains(item)) {
    if (hash.empty() || !is_for_search) {
      throw Refusal(Status::not_found, About(item), "is neither in the collection nor an upload");
    }
    item = known.out_of_reach(item);
  }
  value["item"] = item;
  if (!is_for_search || value.size() == 1) value = item;
}

}  // namespace

std::vector<commands::CommandEntry> offered_commands() {
  std::vector<commands::CommandEntry> entries;
  for (const commands::CommandEntry& entry : commands::command_table()) {
    if (std::ranges::find(kOffered, entry.name) != std::end(kOffered)) entries.push_back(entry);
  }
  return entries;
}

bool is_offered(const commands::Option& option) {
  return option.names != Names::path || option.name == kAmong;
}

Json admit_arguments(commands::Command& command, Json arguments, Collection& collection,
                     const Uploads& uploads) {
  commands::Options options;
  command.declare(options);
  KnownItems known(collection, uploads);
  if (arguments.value("remove", Json()) == true) known.add_marks_of_classes();
  KnownItems known_or_recalled(collection, uploads);
  if (const Json name = arguments.value("recall", Json()); name.is_string()) {
    known_or_recalled.add_marks_of(name);
  }
  for (const commands::Option& option : options.all()) {
    const auto value = arguments.find(option.name);
    if (value == arguments.end() || value->is_null() || option.names == Names::nothing) continue;
    if (!is_offered(option) || (option.name == kAmong && !value->is_array())) {
      throw Refusal(Status::forbidden, About(option.name),
                    "names a path, which only the command line may do");
    }
    if (option.name != kAmong && value->size() > kMostItems) {
      throw Refusal(Status::too_large, About(option.name),
                    "the limit is " + count_of(kMostItems, "item"));
    }
    // Only marks are recalled; another option would read whatever now lies at such a path.
    const bool is_mark =
        option.name == "examples" || option.name == "like" || option.name == "unlike";
    const bool is_for_search = is_mark || option.name == "layout" || option.name == "shares_like";
    const auto admit = [&](Json& item) {
      admit_item(item, is_mark ? known_or_recalled : known, is_for_search);
    };
    if (value->is_array()) {
      std::ranges::for_each(*value, admit);
    } else {
      admit(*value);
    }
  }
  return arguments;
}

}  // namespace quadrat::server
