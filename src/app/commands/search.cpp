#include "quadrat/search/search.h"

#include "app/commands/answer_formats.h"
#include "app/commands/progress.h"
#include "app/commands/query_options.h"
#include "app/commands/semantic_options.h"
#include "app/commands/unnamed_work.h"
#include "base/text.h"
#include "operations/query/filters.h"
#include "operations/query/same.h"
#include "protocol/requests/analysers.h"
#include "quadrat/commands/command.h"
#include "quadrat/indexing/index.h"
#include "quadrat/search/saved_searches.h"
#include "quadrat/search/sheet.h"
#include "records/json.h"
#include "storage/catalog/extras.h"
#include "storage/collection/outputs.h"

namespace quadrat::commands {
namespace {

class SearchCommand : public MayWorkLong {
 public:
  void declare(Options& options) override {
    declare_query(options, query_);
    options.add("yes", "", consents_, "Do not ask before the first --same finds the landmarks");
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
    options.add("with_liked", "", with_liked_, "List the liked examples too, before the hits");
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
    if (!arguments.value("class", Json()).is_null()) query_.filter.classes.clear();
    if (asks_for_labels(arguments)) query_.labels.clear();
  }

  std::string unnamed_work(Collection& collection, const Json& arguments) const override {
    const auto is_set = [&](const char* flag) {
      return read_as<bool>(arguments.value(flag, Json(false)));
    };
    const auto resumes_same = [&] {
      const Json name = arguments.value("resume", Json());
      return !name.is_null() && load_search(collection, read_as<std::string>(name)).query.same;
    };
    if (is_set("yes") || !(is_set("same") || resumes_same()) || !lacks_landmarks(collection)) {
      return {};
    }
    return fmt::format(
        "--same must first find the landmarks of {}, and keep up to 60 kB of each picture",
        count_of(catalog::count_files(collection.read().database()).files, "file"));
  }

  Json run(Collection& collection, const Monitor& monitor) override {
    if (csv_ && geojson_) throw UsageError("choose either csv or geojson");
    if (only_new_ && !resumed_) throw UsageError("new: needs a saved search to resume");
    if (only_new_) query_.filter.newer_than = saved_.last_content;
    if (recalled_ && resumed_) throw UsageError("choose either recall or resume");
    if (recalled_) recall_marks(collection, *recalled_, query_.examples);
    if (!sheet_.empty()) check_output(collection, sheet_);

    Answer answer = search_with_advice(collection, monitor);
    keep(collection, answer, monitor);
    if (with_liked_) answer = with_liked_first(collection, std::move(answer), monitor);
    warn_of_unknown_folders(collection, query_.filter, monitor);
    if (!sheet_.empty()) write_sheet(collection, answer, sheet_, monitor);
    if (geojson_) warn_of_unplaced(answer, monitor);
    Json result = json_of(answer);
    std::vector<std::int64_t> in_view;
    std::ranges::transform(answer.hits, std::back_inserter(in_view), &Hit::content);
    add_progress(result, collection, in_view, monitor);
    return result;
  }

  std::string text(const Json& result) const override {
    if (csv_) return answer_as_csv(result);
    if (geojson_) return answer_as_geojson(result);
    std::string text = answer_as_table(result);
    for (const Json& analysis : result["analyses"]) text += progress_text(analysis) + "\n";
    if (result.contains("unstored")) {
      text += fmt::format("{} had to be labelled first; `quadrat index` stores the labels\n",
                          count_of(result["unstored"], "file"));
    }
    return text;
  }

 private:
  static bool lacks_landmarks(Collection& collection) {
    return collection.exists() && !catalog::has_extra(collection.read().database(), kLandmarks);
  }

  // People type `search sailing boat`. An indexed file may be offline, so this waits for a failure.
  Answer search_with_advice(Collection& collection, const Monitor& monitor) const {
    try {
      if (query_.same && lacks_landmarks(collection)) {
        validate(query_);
        rehearse_same(collection, query_, monitor);
        add_landmarks(collection, monitor);
      }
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

  // Resuming keeps the new marks and words, and the labels of an example if none were noted yet.
  // Options that were given for one look are not kept.
  void keep(Collection& collection, const Answer& answer, const Monitor& monitor) const {
    if (save_as_) {
      // Naming the search to replace is consent enough.
      Monitor telling = monitor;
      telling.on_loss = monitor.on_warning;
      save_search(collection, *save_as_, query_, answer, replace_ || save_as_ == resumed_, telling);
    } else if (resumed_ &&
               (count_marks(query_) > count_marks(saved_.query) ||
                std::ranges::any_of(saved_.query.labels, &LabelClause::needs_its_file))) {
      extend_search(collection, *resumed_, query_, answer);
    }
  }

  static void warn_of_unplaced(const Answer& answer, const Monitor& monitor) {
    const auto unplaced =
        std::ranges::count_if(answer.hits, [](const Hit& hit) { return !hit.bounds; });
    if (unplaced > 0) monitor.warn(count_of(unplaced, "hit") + " without a georeference");
  }

  Query query_;
  SavedSearch saved_;
  std::optional<std::string> save_as_;
  std::optional<std::string> resumed_;
  std::optional<std::string> recalled_;
  bool consents_ = false;
  bool replace_ = false;
  bool only_new_ = false;
  bool with_liked_ = false;
  bool csv_ = false;
  bool geojson_ = false;
  std::filesystem::path sheet_;
};

}  // namespace

std::unique_ptr<Command> make_search() { return std::make_unique<SearchCommand>(); }

}  // namespace quadrat::commands
