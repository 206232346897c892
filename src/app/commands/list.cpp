#include "app/commands/answer_formats.h"
#include "app/commands/progress.h"
#include "app/commands/query_options.h"
#include "app/commands/table.h"
#include "base/dates.h"
#include "base/text.h"
#include "quadrat/commands/command.h"
#include "quadrat/search/listing.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

Json json_of(const Listing::Entry& entry) {
  const auto& [file, info] = entry;
  Json json = roomy_object();
  json["item"] = to_string(Address{file.path});
  json["path"] = file.path;
  json["kind"] = info.kind;
  json["width"] = info.size.width;
  json["height"] = info.size.height;
  json["bytes"] = file.bytes;
  json["date"] = format_date(file.date);
  json["content"] = file.content;
  json["hash"] = file.hash;
  add_presence(file.presence, json);
  if (info.kind == Kind::video) json["duration"] = info.duration;
  if (!info.pages.empty()) json["pages"] = info.pages.size();
  if (info.footprint) json["bounds"] = info.footprint->bounds;
  return json;
}

class ListCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add_many("items", "PATH", items_,
                  "Folders, as with --under; or just these files, whatever the options say")
        .positional();
    options.add("order", "newest|oldest|path", "Default: newest", [&](const Json& json) {
      options_.order = static_cast<Order>(read_choice(json, {"newest", "oldest", "path"}));
    });
    options.add("offset", "N", options_.offset, "How many files to pass over");
    options.add("limit", "N", options_.limit, "How many files to list (default 100)");
    declare_filter(options, options_.filter);
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    const auto is_folder = [](const Address& item) {
      std::error_code ignored;
      return std::filesystem::is_directory(item.path, ignored);
    };
    if (std::ranges::all_of(items_, is_folder)) {
      for (const Address& item : std::exchange(items_, {}))
        options_.filter.under.push_back(item.path);
    }
    const Listing listing =
        items_.empty() ? list_files(collection, options_) : list_named_files(collection, items_);
    Json files = Json::array();
    std::vector<std::int64_t> in_view;
    for (const Listing::Entry& entry : listing.entries) {
      files.push_back(json_of(entry));
      in_view.push_back(entry.file.content);
    }
    Json result{{"total", listing.total}, {"files", std::move(files)}};
    add_progress(result, collection, in_view, monitor);
    return result;
  }

  std::string text(const Json& result) const override {
    Table table("lrl");
    for (const Json& file : result["files"]) {
      std::string date = file["date"];
      std::ranges::replace(date, 'T', ' ');
      table.add({date, file["width"].dump() + " × " + file["height"].dump(), file["item"]});
    }
    std::string text =
        fmt::format("{}{} of {}\n", table.str(), fmt::group_digits(result["files"].size()),
                    count_of(result["total"], "file"));
    for (const Json& analysis : result["analyses"]) text += progress_text(analysis) + "\n";
    return text;
  }

 private:
  std::vector<Address> items_;
  ListOptions options_;
};

}  // namespace

std::unique_ptr<Command> make_list() { return std::make_unique<ListCommand>(); }

}  // namespace quadrat::commands
