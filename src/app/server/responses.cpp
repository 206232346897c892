#include "app/server/responses.h"

#include "base/json.h"
#include "quadrat/commands/command.h"

namespace quadrat::server {
namespace {

Json json_of(const std::exception& error) { return {{"error", error.what()}}; }

// With its parts, so that a client can name the subject in its own words.
Json json_of(const Error& error) {
  Json json{{"error", error.what()}};
  if (!error.subject().empty()) {
    json["subject"] = error.subject();
    json["cause"] = error.cause();
  }
  return json;
}

Response error_response(Status status, Json error) {
  Response response = json_response(std::move(error));
  response.status = status;
  if (status == Status::unauthorized) response.headers["WWW-Authenticate"] = "Bearer";
  return response;
}

}  // namespace

Response json_response(Json json) { return {"application/json", dump(std::move(json))}; }

Response answer_or_error(const std::function<Response()>& answer) {
  try {
    return answer();
  } catch (const Refusal& error) {
    return error_response(error.status, json_of(error));
  } catch (const commands::NeedsConsent& error) {
    return error_response(Status::conflict, {{"error", error.what()}, {"needs_yes", true}});
  } catch (const UsageError& error) {
    return error_response(Status::bad_request, json_of(error));
  } catch (const Error& error) {
    return error_response(Status::unprocessable, json_of(error));
  } catch (const Cancelled& error) {
    return error_response(Status::unavailable, json_of(error));
  } catch (const std::exception& error) {
    return error_response(Status::internal_error, json_of(error));
  }
}

}  // namespace quadrat::server
