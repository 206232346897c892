#include "app/server/responses.h"

#include "base/json.h"
#include "quadrat/commands/command.h"

namespace quadrat::server {
namespace {

Response error_response(Status status, const std::exception& error) {
  Response response = json_response({{"error", error.what()}});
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
    return error_response(error.status, error);
  } catch (const commands::NeedsConsent& error) {
    Response response = json_response({{"error", error.what()}, {"needs_yes", true}});
    response.status = Status::conflict;
    return response;
  } catch (const UsageError& error) {
    return error_response(Status::bad_request, error);
  } catch (const Error& error) {
    return error_response(Status::unprocessable, error);
  } catch (const Cancelled& error) {
    return error_response(Status::unavailable, error);
  } catch (const std::exception& error) {
    return error_response(Status::internal_error, error);
  }
}

}  // namespace quadrat::server
