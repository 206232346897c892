#include "quadrat/indexing/index.h"

#include "app/commands/skipped_files.h"
#include "base/text.h"
#include "operations/analysis/models.h"
#include "quadrat/commands/command.h"
#include "quadrat/semantic/label.h"
#include "quadrat/semantic/marks.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

catalog::Shard read_shard(const Json& json) {
  const auto text = read_as<std::string>(json);
  const auto parts = split(text, '/');
  if (parts.size() != 2) throw UsageError("'{}' is not of the form 3/16", text);
  return {read_as<int>(parts[0]), read_as<int>(parts[1])};
}

class IndexCommand : public Command {
 public:
  void declare(Options& options) override {
    options
        .add_many("paths", "PATH", options_.paths, "Folders and files; with none, all known ones")
        .positional();
    options.start_heading("Settings, which the collection remembers");
    options.add_many(
        "exclude", "GLOB", options_.exclude,
        "Leave out paths that end like this, in any letter case: *.png, raw, 2019/drafts");
    options.add_many("unexclude", "GLOB", options_.unexclude, "Drop an exclusion");
    options.add("tiles", "", options_.tiles,
                "Also describe tiles, to search for patches; --tiles=false drops them");
    options.add("tile_size", "PIXELS", options_.tile_size,
                "The side of a tile, 16 to 512 (default 64)");
    options.add("landmarks", "", options_.landmarks,
                "Also find landmarks, for `search --same`; --landmarks=false drops them");
    options.add("bands", "R,G,B", options_.bands,
                "The one or three bands to read of measured rasters, counted from 1, or auto");
    options.add("range", "LOW,HIGH", options_.range, "Their values for black and white, or auto");
    options.add("shard", "I/N", "Take only the I-th of N shares of the files",
                [&](const Json& json) { options_.shard = read_shard(json); });
    options
        .add("model", "NAME|DIR|none", options_.model,
             "Also describe with a neural model; `models` lists some")
        .naming(Option::Names::path);
    options.start_heading("");
    options.add("words", "", words_,
                "Download the model's part for words now, not at their first use");
    options.add_consent();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    semantic::renew_marks(collection, monitor);  // while the tiles of vanished files are stored
    const IndexReport report = index(collection, options_, monitor);
    semantic::renew_marks(collection, monitor);
    semantic::label_new_files(collection, monitor);
    if (options_.model && !model_in_use(collection)) decline_model(collection, monitor);
    if (words_) fetch_words(collection, monitor);
    return {{"added", report.added},     {"updated", report.updated},
            {"moved", report.moved},     {"unchanged", report.unchanged},
            {"removed", report.removed}, {"skipped", skipped_as_json(report.skipped)},
            {"offline", report.offline}};
  }

  std::string text(const Json& result) const override {
    std::string text = skipped_as_text(result["skipped"]);
    for (const char* count : {"added", "updated", "moved", "unchanged", "removed"}) {
      text += fmt::format("{} {}, ", fmt::group_digits(result[count].get<std::size_t>()), count);
    }
    return text + fmt::format("{} skipped\n", fmt::group_digits(result["skipped"].size()));
  }

 private:
  IndexOptions options_;
  bool words_ = false;
};

}  // namespace

std::unique_ptr<Command> make_index() { return std::make_unique<IndexCommand>(); }

}  // namespace quadrat::commands
