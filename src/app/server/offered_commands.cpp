#include "app/server/offered_commands.h"

#include <algorithm>
#include <set>

#include "base/json.h"
#include "base/text.h"
#include "storage/catalog/files.h"
#include "storage/catalog/marks.h"

namespace quadrat::server {
namespace {

using Names = commands::Option::Names;

constexpr std::string_view kOffered[] = {"search",     "searches",  "list",  "info",  "shots",
                                         "duplicates", "classes",   "mark",  "train", "label",
                                         "suggest",    "labellers", "models"};

// It names a file on the command line, but also takes a list of items.
constexpr std::string_view kAmong = "among";

bool is_fragment(std::string_view text) {
  return (text.starts_with("t=") || text.starts_with("xywh=") || text.starts_with("page=")) &&
         text.find_first_not_of("txywhpage=&,.:0123456789") == std::string_view::npos;
}

class KnownItems {
 public:
  KnownItems(Collection& collection, const Uploads& uploads)
      : session_(collection.read()), uploads_(uploads) {}

  // A search takes these from the catalogue, so they need not be its files.
  void add_marks_of(const std::string& search) {
    for (const auto& mark : catalog::read_search_marks(session_.database(), search)) {
      recalled_.insert(to_string(mark.address));
    }
  }

  // An item, {item, relevance}, or a list of those.
  void require(const Json& value) const {
    if (value.is_array()) {
      for (const Json& each : value) require_one(each);
    } else {
      require_one(value);
    }
  }

 private:
  void require_one(const Json& value) const {
    const auto item =
        commands::read_as<std::string>(value.contains("item") ? value["item"] : value);
    if (recalled_.contains(item)) return;
    const auto hash = item.rfind('#');
    const bool has_fragment = hash != std::string::npos && is_fragment(item.substr(hash + 1));
    if ((has_fragment && is_known(item.substr(0, hash))) || is_known(item)) return;
    throw Refusal(Status::not_found, About(item), "is neither in the collection nor an upload");
  }

  bool is_known(std::string_view name) const {
    constexpr std::string_view kScheme = "file://";
    const std::string path =
        name.starts_with(kScheme) ? percent_decode(name.substr(kScheme.size())) : std::string(name);
    if (catalog::find_file(session_.database(), path)) return true;
    const auto upload = uploads_.find(split(path, '/').back());
    return upload && upload->string() == path;
  }

  Session session_;
  const Uploads& uploads_;
  std::set<std::string> recalled_;
};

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

void check_arguments(commands::Command& command, const Json& arguments, Collection& collection,
                     const Uploads& uploads) {
  commands::Options options;
  command.declare(options);
  const KnownItems known(collection, uploads);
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
    (is_mark ? std::as_const(known_or_recalled) : known).require(*value);
  }
}

}  // namespace quadrat::server
