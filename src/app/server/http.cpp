#include "app/server/http.h"

// The library's 5 drops connections when a page opens several at once.
#define CPPHTTPLIB_LISTEN_BACKLOG 256
// Its 8 kB is too little for the cookies that other programs have set for this host.
#define CPPHTTPLIB_HEADER_MAX_LENGTH 65536
#define CPPHTTPLIB_MAX_LINE_LENGTH 65536
#include <httplib.h>

#include <atomic>
#include <cerrno>
#include <thread>

#include "app/server/limits.h"
#include "base/text.h"

namespace quadrat::server {
namespace {

constexpr const char* kLoopback = "127.0.0.1";
constexpr std::size_t kRequestsPerConnection = 10'000;
constexpr std::chrono::seconds kKeepAlive(2);
constexpr std::chrono::seconds kPatience(30);
constexpr std::size_t kChunk = std::size_t{256} * 1024;

// Whether it matches "/api/:name".
bool names_a_command(std::string_view path) {
  constexpr std::string_view kApi = "/api/";
  return path.starts_with(kApi) && path.size() > kApi.size() && path.rfind('/') < kApi.size();
}

void read_body(const httplib::Request& request, const httplib::ContentReader& reader,
               std::uint64_t limit, const Request::Sink& sink) {
  if (request.is_multipart_form_data()) {
    throw Refusal(Status::unsupported_type, "send the bytes themselves, not a form");
  }
  const auto check_size = [&](std::uint64_t size) {
    if (size <= limit) return;
    throw Refusal(Status::too_large,
                  fmt::format("the request is larger than the limit of {} MB", limit / 1'000'000));
  };
  check_size(request.get_header_value_u64("Content-Length"));
  std::uint64_t size = 0;
  const bool is_whole = reader([&](const char* bytes, std::size_t count) {
    if (size += count; size <= limit) sink({bytes, count});
    return size <= limit;
  });
  check_size(size);
  if (!is_whole) throw UsageError("the request's body broke off");
}

// Read, not mapped: a mapping would end the process if the file shrank meanwhile.
void send_file(const Response& from, httplib::Response& to) {
  const auto size = static_cast<std::size_t>(lseek(from.file->get(), 0, SEEK_END));
  to.set_header("Accept-Ranges", "bytes");
  to.set_content_provider(
      size, from.type,
      [file = from.file](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
        std::string chunk(std::min(length, kChunk), '\0');
        const auto count = pread(file->get(), chunk.data(), chunk.size(), offset);
        return count > 0 && sink.write(chunk.data(), count);
      });
}

// The library's own refusals come with no cause.
void explain_refusal(const httplib::Request&, httplib::Response& response) {
  if (!response.body.empty()) return;
  const std::string cause =
      response.status == httplib::BadRequest_400
          ? fmt::format("the request is malformed, or is past the limit of {} headers of {} bytes",
                        CPPHTTPLIB_HEADER_MAX_COUNT, CPPHTTPLIB_HEADER_MAX_LENGTH)
          : httplib::status_message(response.status);
  response.set_content(fmt::format(R"({{"error":"{}"}})", cause), "application/json");
}

// The library would wait for each client, and a browser stops reading a video that is paused.
void cut_connections(int port) {
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/dev/fd", ignored)) {
    const auto fd = static_cast<int>(parse_number(entry.path().filename().string()).value_or(-1));
    sockaddr_in address{};
    socklen_t size = sizeof address;
    if (getsockname(fd, reinterpret_cast<sockaddr*>(&address), &size) == 0 &&
        address.sin_family == AF_INET && ntohs(address.sin_port) == port) {
      shutdown(fd, SHUT_RDWR);
    }
  }
}

}  // namespace

std::optional<std::string> Request::parameter(const std::string& name) const {
  const auto found = query.find(name);
  return found == query.end() ? std::nullopt : std::optional(found->second);
}

class HttpServer::State {
 public:
  State(int port, Handler handler) : handler_(std::move(handler)), port_(port) {
    configure();
    if (port == 0) port_ = server_.bind_to_any_port(kLoopback);
    if (port == 0 ? port_ < 0 : !server_.bind_to_port(kLoopback, port)) {
      throw Error("cannot listen on port {}: {}", port, std::generic_category().message(errno));
    }
    listener_ = std::thread([this] { server_.listen_after_bind(); });
    server_.wait_until_ready();
  }

  ~State() {
    stopping_ = true;
    server_.stop();
    cut_connections(port_);
    listener_.join();
  }

  int port() const { return port_; }

 private:
  void configure() {
    // Each open connection holds a thread.
    server_.new_task_queue = [] { return new httplib::ThreadPool(kConnectionsAtOnce); };
    // The default, SO_REUSEPORT, would let a second server share the port unnoticed.
    server_.set_socket_options([](socket_t socket) {
      const int yes = 1;
      setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server_.set_tcp_nodelay(true);
    server_.set_keep_alive_max_count(kRequestsPerConnection);
    server_.set_keep_alive_timeout(kKeepAlive);
    server_.set_write_timeout(kPatience);
    server_.set_payload_max_length(2 * kLargestUpload);  // so that our own limits speak first
    server_.set_error_handler(explain_refusal);

    // The library would read the body of any other request into memory before a handler saw it.
    server_.set_pre_routing_handler([this](const auto& request, auto& response) {
      using enum httplib::Server::HandlerResponse;
      if (request.method == "POST" && names_a_command(request.path)) return Unhandled;
      respond(request, response, nullptr);
      return Handled;
    });
    server_.Post("/api/:name", [this](const httplib::Request& request, httplib::Response& response,
                                      const httplib::ContentReader& reader) {
      respond(request, response, &reader);
    });
  }

  void respond(const httplib::Request& request, httplib::Response& out,
               const httplib::ContentReader* reader) const {
    Response response = handler_({
        .method = request.method == "HEAD" ? "GET" : request.method,
        .path = request.path,
        .query = {request.params.begin(), request.params.end()},
        .header = [&](const char* name) { return request.get_header_value(name); },
        .read_body =
            [&](std::uint64_t limit, const Request::Sink& sink) {
              if (reader != nullptr) read_body(request, *reader, limit, sink);
            },
        .is_abandoned = [&] { return stopping_ || request.is_connection_closed(); },
    });
    // Left unset, the status becomes 200 or 206.
    if (response.status != Status::ok) out.status = static_cast<int>(response.status);
    for (const auto& [name, value] : response.headers) out.set_header(name, value);
    if (response.file) {
      send_file(response, out);
    } else {
      out.set_content(std::move(response.body), response.type);
    }
  }

  Handler handler_;
  int port_;
  std::atomic<bool> stopping_ = false;
  httplib::Server server_;
  std::thread listener_;
};

HttpServer::HttpServer(int port, Handler handler)
    : state_(std::make_unique<State>(port, std::move(handler))) {}

HttpServer::~HttpServer() = default;

int HttpServer::port() const { return state_->port(); }

}  // namespace quadrat::server
