#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "quadrat/base/monitor.h"

namespace quadrat::embedding {

struct Response {
  int status = 0;
  std::map<std::string, std::string> headers;  // their names in lower case

  // Empty if there is none.
  std::string header(const std::string& name) const;

  // The seconds that Retry-After asks to wait.
  std::optional<double> retry_after() const;
};

// The answers to one request: any redirects that were followed, then the last.
using Responses = std::vector<Response>;

// The connection broke off or stalled, so another try may succeed.
class BrokenConnection : public Error {
 public:
  using Error::Error;
};

// Requests to one site, through the proxy and with the certificates that the environment names.
// A response of any status is returned. Errors are about the site.
class Http {
 public:
  enum class Redirects { stop, follow };
  using Receiver = std::function<void(const Response&, std::span<const std::byte>)>;

  // The token, if any, goes to `site` alone, and not to where that redirects.
  Http(std::string site, const std::string& token, const Monitor& monitor);

  // The site's address, without any password in it.
  std::string name() const;

  Responses head(const std::string& path, Redirects redirects);

  // Asks for the bytes from `first` up to `end`, or to the last. Only the body of a success is
  // received.
  Responses get(const std::string& path, std::uint64_t first, std::optional<std::uint64_t> end,
                const Receiver& receive);

 private:
  void set(auto option, auto value);
  Responses perform(const std::string& path, Redirects redirects, const Receiver& receive);

  std::string site_;
  const Monitor& monitor_;
  std::unique_ptr<void, void (*)(void*)> curl_;
  bool has_answered_ = false;
};

}  // namespace quadrat::embedding
