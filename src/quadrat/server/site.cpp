#include "quadrat/server/site.h"

#include <algorithm>

#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/search/listing.h"
#include "quadrat/server/embedded.h"
#include "quadrat/server/media.h"
#include "quadrat/server/offered_commands.h"
#include "quadrat/server/openapi.h"
#include "quadrat/server/responses.h"

namespace quadrat::server {
namespace {

constexpr std::uint64_t kLargestJson = 16'000'000;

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
  static constexpr std::chrono::milliseconds kInterval(20);
  return {.should_stop = [&request, asked = Clock::now(), is_gone = false]() mutable {
    if (!is_gone && Clock::now() - asked > kInterval) {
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
void require_recommended(const Json& model, Collection& collection, const Monitor& monitor) {
  const Json listed =
      commands::execute(*commands::make_command("models"), collection, Json::object(), monitor);
  for (const Json& each : listed.at("recommended")) {
    if (each.at("name") == model) return;
  }
  throw Refusal(Status::forbidden, "model: only those that /api/models lists can be chosen here");
}

}  // namespace

Site::Site(Collection& collection)
    : collection_(collection),
      uploads_(collection.folder() / "page-uploads"),
      indexer_(collection) {}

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
  if (request.method == "POST") {
    if (name == "index") return start_indexing(request, monitor);
    return name == "uploads" ? upload(request, monitor) : run_command(name, request, monitor);
  }
  if (request.method != "GET") throw no_route(request);
  if (name == "status") return status();
  const auto parts = split(name, '/');
  if (parts.size() != 3 || parts[0] != "media") throw no_route(request);
  return serve_media(collection_, uploads_, parts[1], parts[2], request, monitor);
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
  return json_response({{"indexing", progress.running},
                        {"stage", progress.stage},
                        {"done", progress.done},
                        {"total", progress.total},
                        {"error", progress.error},
                        {"warnings", progress.warnings},
                        {"revision", revision_of(collection_.read().database())},
                        {"uploads", to_string(Address{uploads_.folder()})}});
}

Response Site::start_indexing(const Request& request, const Monitor& monitor) {
  const Json arguments = read_arguments(request);
  for (const auto& [name, value] : arguments.items()) {
    if (name == "model") {
      require_recommended(value, collection_, monitor);
    } else if (name != "tiles" && name != "tile_size") {
      throw Refusal(Status::forbidden, name + ": only the command line may choose what is indexed");
    }
  }
  auto index = commands::make_command("index");
  commands::Options options;
  index->declare(options);
  options.assign(arguments);
  if (!indexer_.start(std::move(index))) {
    throw Refusal(Status::conflict, "indexing is under way; try again when it has ended");
  }
  return status();
}

Response Site::upload(const Request& request, const Monitor& monitor) {
  const std::string name = request.parameter("name").value_or("the upload");
  const Address item{uploads_.add(request, name)};
  try {
    render_jpeg(collection_, item, 1, monitor);
  } catch (const Error& error) {
    std::filesystem::remove(item.path);
    std::string message = error.what();
    if (const std::string path = to_string(item); message.starts_with(path)) {
      message.replace(0, path.size(), name);
    }
    throw Error("{}", message);
  }
  return json_response({{"item", to_string(item)}, {"id", item.path.filename().string()}});
}

Response Site::run_command(std::string_view name, const Request& request, const Monitor& monitor) {
  static const std::vector<commands::CommandEntry> kEntries = offered_commands();
  const auto entry = std::ranges::find(kEntries, name, &commands::CommandEntry::name);
  if (entry == kEntries.end()) throw no_route(request);
  const Json arguments = read_arguments(request);
  const auto command = entry->make();
  check_arguments(*command, arguments, collection_, uploads_);
  Json result = commands::execute(*command, collection_, arguments, monitor);

  const auto asks_for = [&](const char* flag) { return arguments.value(flag, Json()) == true; };
  if (asks_for("csv")) return {"text/csv; charset=utf-8", command->text(result)};
  if (asks_for("geojson")) return {"application/geo+json", command->text(result)};
  return json_response(std::move(result));
}

}  // namespace quadrat::server
