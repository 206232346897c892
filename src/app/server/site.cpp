#include "app/server/site.h"

#include <algorithm>

#include "app/server/embedded.h"
#include "app/server/offered_commands.h"
#include "app/server/openapi.h"
#include "app/server/responses.h"
#include "base/json.h"
#include "base/text.h"
#include "operations/analysis/models.h"
#include "operations/browse/folders.h"
#include "quadrat/semantic/label.h"
#include "storage/index/filtering.h"

namespace quadrat::server {
namespace {

constexpr std::chrono::milliseconds kTick(20);

Refusal no_route(const Request& request) {
  return {Status::not_found, fmt::format("there is no {} {}; /api/openapi.json lists the routes",
                                         request.method, request.path)};
}

Json read_arguments(const Request& request) {
  std::string body;
  request.read_body(kLargestJson, [&](std::string_view bytes) { body += bytes; });
  Json arguments = body.empty() ? Json::object() : parse_json(body, "the request");
  if (!arguments.is_object()) throw UsageError("the request is not an object of options");
  return arguments;
}

// Work stops when its client has gone. Asking costs system calls, so it is done only now and then.
Monitor monitor_for(const Request& request) {
  using Clock = std::chrono::steady_clock;
  return {.should_stop = [&request, asked = Clock::now(), is_gone = false]() mutable {
    if (!is_gone && Clock::now() - asked > kTick) {
      asked = Clock::now();
      is_gone = request.is_abandoned();
    }
    return is_gone;
  }};
}

std::string type_of_page_file(std::string_view name) {
  if (name.ends_with(".html")) return "text/html; charset=utf-8";
  if (name.ends_with(".js")) return "text/javascript; charset=utf-8";
  if (name.ends_with(".css")) return "text/css; charset=utf-8";
  return name.ends_with(".svg") ? "image/svg+xml" : "application/json";
}

// Any other model would be a path on this machine.
void require_recommended(const Json& model) {
  const auto is_it = [&](const RecommendedModel& each) { return model == each.name; };
  if (model == "none" || std::ranges::any_of(recommended_models(), is_it)) return;
  throw Refusal(Status::forbidden, About("model"),
                "only those that /api/models lists can be chosen here");
}

bool is_given(const Json& arguments, const char* option) {
  return !arguments.value(option, Json()).is_null();
}

bool is_set(const Json& arguments, const char* flag) {
  return is_given(arguments, flag) && commands::read_as<bool>(arguments[flag]);
}

// What a run of `index` found. The page asks often, so the skipped files are only counted.
Json report_of(Json result) {
  result["skipped"] = result["skipped"].size();
  result.erase("warnings");
  return result;
}

}  // namespace

Site::Site(Collection& collection)
    : collection_(collection), uploads_(collection), media_(collection, uploads_) {}

Response Site::answer(const Request& request) {
  Response response = answer_or_error([&] { return route(request); });
  add_safety_headers(response);
  return response;
}

Response Site::route(const Request& request) {
  constexpr std::string_view kApi = "/api/";
  require_local(request);
  if (!request.path.starts_with(kApi)) return page(request);
  const std::string_view name = std::string_view(request.path).substr(kApi.size());
  if (request.method == "GET" && name == "openapi.json") return json_response(openapi_document());

  access_.require_token(request);
  const Monitor monitor = monitor_for(request);
  if (request.method == "GET") return get(name, request, monitor);
  if (request.method == "POST") return post(name, request, monitor);
  throw no_route(request);
}

Response Site::get(std::string_view name, const Request& request, const Monitor& monitor) {
  if (name == "status") return status();
  if (name == "folders") return folders(request);
  const auto parts = split(name, '/');
  if (parts.size() != 3 || parts[0] != "media") throw no_route(request);
  return media_.serve(parts[1], parts[2], request, monitor);
}

Response Site::post(std::string_view name, const Request& request, const Monitor& monitor) {
  if (name == "index") return start_indexing(request);
  if (name == "stop") return stop_indexing(request);
  if (name == "uploads") return upload(request, monitor);
  return run_command(name, request, monitor);
}

Response Site::page(const Request& request) {
  if (request.method != "GET" || !request.path.starts_with('/')) throw no_route(request);
  if (access_.redeem(request.parameter("ticket").value_or(""))) {
    return {.type = "text/plain",
            .headers = {{"Location", "/?token=" + access_.token()}},
            .status = Status::see_other};
  }
  const std::string name = request.path == "/" ? "index.html" : request.path.substr(1);
  const auto file = embedded_file(name);
  if (!file) throw no_route(request);
  return {type_of_page_file(name), std::string(*file)};
}

Response Site::status() const {
  const Indexer::Progress progress = indexer_.progress();
  Json requests = Json::array();
  for (const auto& [command, stage, done, total] : activities_.list()) {
    requests.push_back({{"command", command}, {"stage", stage}, {"done", done}, {"total", total}});
  }
  Json status{{"indexing", progress.running},
              {"stage", progress.stage},
              {"done", progress.done},
              {"total", progress.total},
              {"options", progress.options},
              {"error", progress.error},
              {"labelling", is_labelling()},
              {"warnings", progress.warnings},
              {"requests", std::move(requests)},
              {"revision", revision_of(collection_.read().database())},
              {"uploads", to_string(Address{uploads_.folder()})},
              {"largest_upload", kLargestUpload}};
  if (progress.result.contains("added")) status["report"] = report_of(progress.result);
  return json_response(std::move(status));
}

Response Site::folders(const Request& request) {
  using std::filesystem::path;
  const auto under = request.parameter("under");
  const auto [parent, files_in] =
      list_folders(collection_, under ? commands::read_as<path>(*under) : path());
  Json folders = Json::array();
  for (const auto& [folder, files] : files_in) {
    folders.push_back({{"folder", to_string(Address{folder})}, {"files", files}});
  }
  return json_response({{"parent", to_string(Address{parent})}, {"folders", std::move(folders)}});
}

Response Site::start_indexing(const Request& request) {
  const Json arguments = read_arguments(request);
  for (const auto& [name, value] : arguments.items()) {
    if (name == "model") {
      require_recommended(value);
    } else if (name != "tiles" && name != "tile_size" && name != "words" && name != "landmarks") {
      throw Refusal(Status::forbidden, About(name),
                    "only the command line may choose what is indexed");
    }
  }
  run_in_background("index", arguments);
  return status();
}

Response Site::stop_indexing(const Request& request) {
  commands::Options().assign(read_arguments(request));  // there are none
  indexer_.stop();
  return status();
}

Response Site::upload(const Request& request, const Monitor& monitor) {
  const auto path =
      uploads_.add(request, request.parameter("name").value_or("the upload"), monitor);
  return json_response({{"item", to_string(Address{path})}, {"id", path.filename().string()}});
}

Response Site::run_command(std::string_view name, const Request& request, const Monitor& monitor) {
  static const std::vector<commands::CommandEntry> kEntries = offered_commands();
  const auto entry = std::ranges::find(kEntries, name, &commands::CommandEntry::name);
  if (entry == kEntries.end()) throw no_route(request);
  const auto command = entry->make();
  const Json arguments = admit_arguments(*command, read_arguments(request), collection_, uploads_);

  if (name == "models" && is_given(arguments, "use")) {  // which indexes
    std::future<Json> result = run_in_background(entry->name, arguments);
    while (result.wait_for(kTick) == std::future_status::timeout) monitor.check();
    return json_response(result.get());
  }
  Activities::Entry activity(activities_, name);
  Json result = commands::execute(*command, collection_, arguments, activity.watch(monitor));
  const bool chooses_labeller = is_given(arguments, "use") || is_given(arguments, "delete");
  if (name == "train" || (name == "labellers" && chooses_labeller)) label_in_background();
  if (is_set(arguments, "csv")) return {"text/csv; charset=utf-8", command->text(result)};
  if (is_set(arguments, "geojson")) return {"application/geo+json", command->text(result)};
  return json_response(std::move(result));
}

// A search labels what has no stored labels yet, but does not keep them.
void Site::label_in_background() {
  const std::scoped_lock lock(labelling_mutex_);
  labelling_.emplace().start([this](const Monitor& monitor) {  // which ends the run before
    semantic::label_new_files(collection_, monitor);
    return Json();
  });
}

bool Site::is_labelling() const {
  const std::scoped_lock lock(labelling_mutex_);
  return labelling_ && labelling_->progress().running;
}

std::future<Json> Site::run_in_background(std::string_view command, const Json& arguments) {
  // Wrong usage is the request's error, not the run's.
  const auto trial = commands::make_command(command);
  commands::Options options;
  trial->declare(options);
  options.assign(arguments);
  const auto run = [this, name = std::string(command), arguments](const Monitor& monitor) {
    return commands::execute(*commands::make_command(name), collection_, arguments, monitor);
  };
  return indexer_.start(run, command == "index" ? arguments : Json::object());
}

}  // namespace quadrat::server
