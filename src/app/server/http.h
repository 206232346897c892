#pragma once

// HTTP as the rest of the server sees it. Only http.cpp includes the library, which is slow to
// compile.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/files.h"
#include "quadrat/base/error.h"

namespace quadrat::server {

enum class Status {
  ok = 200,
  see_other = 303,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  conflict = 409,
  too_large = 413,
  unsupported_type = 415,
  unprocessable = 422,
  too_many = 429,
  internal_error = 500,
  unavailable = 503,
};

// An Error that has a status of its own.
class Refusal : public Error {
 public:
  Refusal(Status status, std::string_view message) : Error("{}", message), status(status) {}
  Refusal(Status status, const About& about, std::string_view cause)
      : Error(about, "{}", cause), status(status) {}

  Status status;
};

struct Request {
  using Sink = std::function<void(std::string_view bytes)>;

  std::string method;  // HEAD arrives as GET
  std::string path;
  std::multimap<std::string, std::string> query;
  std::function<std::string(const char* name)> header;  // empty if it is absent

  // Passes the body on as it arrives, and refuses one of more than `limit` bytes.
  std::function<void(std::uint64_t limit, const Sink& sink)> read_body;
  std::function<bool()> is_abandoned;  // by the client, or because the server stops

  std::optional<std::string> parameter(const std::string& name) const;
};

struct Response {
  std::string type;
  std::string body;
  std::shared_ptr<Descriptor> file;  // sent in place of a body, in ranges if the client asks
  std::map<std::string, std::string> headers;
  Status status = Status::ok;
};

// Answers on the loopback interface, on threads of its own, for as long as it lives.
class HttpServer {
 public:
  using Handler = std::function<Response(const Request&)>;

  // Port 0 is any free one. Throws Error if the port is taken.
  HttpServer(int port, Handler handler);
  ~HttpServer();

  int port() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace quadrat::server
