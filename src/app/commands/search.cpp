#include "quadrat/search/search.h"

#include "app/commands/answer_formats.h"
#include "app/commands/query_options.h"
#include "app/commands/semantic_options.h"
#include "base/text.h"
#include "operations/query/scope.h"
#include "quadrat/commands/command.h"
#include "quadrat/search/saved_searches.h"
#include "quadrat/search/sheet.h"
#include "quadrat/semantic/search.h"
#include "records/json.h"
#include "storage/collection/outputs.h"

namespace quadrat::commands {
namespace {

class SearchCommand : public Command {
 public:
  void declare(Options& options) override {
    declare_query(options, query_);
    declare_wanted(options, wanted_);
    options.start_heading("Saved searches");
    options.add("save", "NAME", save_as_, "Keep this search, with its marks, under a name");
    options.add("replace", "", replace_, "Let --save replace a search of that name");
    options.add("resume", "NAME", resumed_, "Go on with a saved search; new marks are added to it");
    options.add("new", "", only_new_,
                "With --resume: only what was indexed since it was last saved");
    options.add(
        "recall", "NAME", recalled_,
        "Examples that this saved search holds need no files; nothing else is taken from it");
    options.start_heading("Output");
    options.add("csv", "", csv_, "Print the hits as CSV");
    options.add("geojson", "", geojson_, "Print the hits as GeoJSON, for QGIS");
    options.add("sheet", "OUT.jpg", sheet_,
                "Draw up to 1,000 hits as a contact sheet: .jpg, .png, .webp or .tif");
  }

  void prepare(Collection& collection, const Json& arguments) override {
    if (!arguments.contains("resume") || arguments["resume"].is_null()) return;
    saved_ = load_search(collection, read_as<std::string>(arguments["resume"]));
    query_ = saved_.query;
    // Added to the saved folders, they would widen the search.
    if (!arguments.value("under", Json()).is_null()) query_.filter.under.clear();
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (csv_ && geojson_) throw UsageError("choose either csv or geojson");
    if (only_new_ && !resumed_) throw UsageError("new: needs a saved search to resume");
    if (only_new_) query_.filter.newer_than = saved_.last_content;
    if (recalled_ && resumed_) throw UsageError("choose either recall or resume");
    if (recalled_) recall_marks(collection, *recalled_, query_.examples);
    if (!sheet_.empty()) check_output(collection, sheet_);

    if (wanted_.count() == 0) wanted_ = wanted_from(saved_.by_labels);
    if (wanted_.count() > 0 && !(query_.text.empty() && query_.not_text.empty())) {
      throw UsageError(About("text"), "does not mix with a layout or shares");
    }
    const Answer answer = wanted_.count() > 0
                              ? semantic::search(collection, wanted_, query_, monitor)
                              : search_by_examples(collection, monitor);
    keep(collection, answer);
    warn_of_unknown_folders(collection, query_.filter, monitor);
    if (!sheet_.empty()) write_sheet(collection, answer, sheet_, monitor);
    if (geojson_) warn_of_unplaced(answer, monitor);
    return json_of(answer);
  }

  std::string text(const Json& result) const override {
    if (csv_) return answer_as_csv(result);
    return geojson_ ? answer_as_geojson(result) : answer_as_table(result);
  }

 private:
  // People type `search sailing boat`. An indexed file may be offline, so this waits for a failure.
  Answer search_by_examples(Collection& collection, const Monitor& monitor) const {
    try {
      return search(collection, query_, monitor);
    } catch (const SystemError& error) {
      const std::filesystem::path path = error.subject();
      const auto is_it = [&](const Example& example) { return example.address.path == path; };
      if (error.code() == std::errc::no_such_file_or_directory && !path.has_extension() &&
          std::ranges::any_of(query_.examples, is_it)) {
        throw Error(About(path), "{}; to search by words, use --text", error.cause());
      }
      throw;
    }
  }

  static std::size_t count_marks(const Query& query) {
    return query.examples.size() + query.text.size() + query.not_text.size();
  }

  // Resuming keeps the new marks and words, but options that were given for one look are not kept.
  void keep(Collection& collection, const Answer& answer) const {
    if (save_as_) {
      save_search(collection, *save_as_, query_, answer, replace_ || save_as_ == resumed_,
                  arguments_of(wanted_));
    } else if (resumed_ && count_marks(query_) > count_marks(saved_.query)) {
      extend_search(collection, *resumed_, query_, answer);
    }
  }

  static void warn_of_unplaced(const Answer& answer, const Monitor& monitor) {
    const auto unplaced =
        std::ranges::count_if(answer.hits, [](const Hit& hit) { return !hit.bounds; });
    if (unplaced > 0) monitor.warn(count_of(unplaced, "hit") + " without a georeference");
  }

  Query query_;
  semantic::Wanted wanted_;
  SavedSearch saved_;
  std::optional<std::string> save_as_;
  std::optional<std::string> resumed_;
  std::optional<std::string> recalled_;
  bool replace_ = false;
  bool only_new_ = false;
  bool csv_ = false;
  bool geojson_ = false;
  std::filesystem::path sheet_;
};

}  // namespace

std::unique_ptr<Command> make_search() { return std::make_unique<SearchCommand>(); }

}  // namespace quadrat::commands
