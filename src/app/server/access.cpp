#include "app/server/access.h"

#include <fmt/ranges.h>
#include <sys/random.h>
#include <unistd.h>

#include <array>

#include "base/files.h"
#include "base/text.h"

namespace quadrat::server {
namespace {

std::string new_secret() {
  std::array<std::uint8_t, 24> bytes{};
  if (getentropy(bytes.data(), bytes.size()) != 0) throw_system_error("the source of randomness");
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

// Takes as long wherever the first difference lies.
bool is_secret(std::string_view given, std::string_view secret) {
  if (given.size() != secret.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < secret.size(); ++i) difference |= given[i] ^ secret[i];
  return difference == 0;
}

// At any port, so that an SSH tunnel works.
bool is_loopback(std::string_view host) {
  const auto colon = host.rfind(':');
  if (colon != std::string_view::npos && parse_number(host.substr(colon + 1))) {
    host = host.substr(0, colon);
  }
  return host == "127.0.0.1" || host == "[::1]" || fold_case(host) == "localhost";
}

}  // namespace

void require_local(const Request& request) {
  const std::string host = request.header("Host");
  if (!is_loopback(host)) throw Refusal(Status::forbidden, "quadrat answers only as localhost");
  const std::string origin = request.header("Origin");
  if (!origin.empty() && origin != "http://" + host) {
    throw Refusal(Status::forbidden, "quadrat answers only its own page");
  }
}

void add_safety_headers(Response& response) {
  response.headers.insert({
      {"Content-Security-Policy",
       "default-src 'none'; script-src 'self'; connect-src 'self'; "
       // The hash is that of an empty style; web/index.html says why it has one.
       "style-src 'self' 'sha256-47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='; "
       "img-src 'self'; media-src 'self' blob:; base-uri 'none'; form-action 'none'; "
       "frame-ancestors 'none'"},
      {"Cross-Origin-Resource-Policy", "same-origin"},
      {"Referrer-Policy", "same-origin"},
      {"X-Content-Type-Options", "nosniff"},
      {"Cache-Control", "no-store"},  // unless the route has chosen
  });
}

Access::Access() : token_(new_secret()), ticket_(new_secret()) {}

void Access::require_token(const Request& request) const {
  const std::string authorization = request.header("Authorization");
  if (!is_secret(split(authorization, ' ').back(), token_) &&
      !is_secret(request.parameter("token").value_or(""), token_)) {
    throw Refusal(Status::unauthorized,
                  "the token is missing or old; open the address that `quadrat serve` printed");
  }
}

bool Access::redeem(std::string_view ticket) {
  return is_secret(ticket, ticket_) && !is_redeemed_.exchange(true);
}

}  // namespace quadrat::server
