#include "worker/embedding/http.h"

#include <curl/curl.h>

#include <ctime>
#include <exception>

#include "base/environment.h"
#include "base/text.h"
#include "quadrat/base/version.h"

namespace quadrat::embedding {
namespace {

constexpr long kSecondsToConnect = 20;
constexpr long kSecondsOfSilence = 60;

// One request on its way. An exception must not pass through libcurl, so it waits here.
struct Exchange {
  CURL* curl;
  const Monitor& monitor;
  const Http::Receiver& receive;
  Responses responses;
  std::exception_ptr failure;

  static bool attempt(void* self, const auto& action) {
    auto& exchange = *static_cast<Exchange*>(self);
    try {
      action(exchange);
    } catch (...) {
      exchange.failure = std::current_exception();
    }
    return !exchange.failure;
  }

  void read_header(std::string_view line) {
    // A status below 200 only announces the response that follows it.
    if (line.starts_with("HTTP/") && !responses.empty() && responses.back().status < 200) {
      responses.pop_back();
    }
    if (responses.empty() || line.starts_with("HTTP/")) responses.emplace_back();
    long status = 0;
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
    responses.back().status = static_cast<int>(status);
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      responses.back().headers[fold_case(line.substr(0, colon))] = trim(line.substr(colon + 1));
    }
  }

  static std::size_t on_header(char* data, std::size_t, std::size_t size, void* self) {
    return attempt(self, [&](Exchange& exchange) { exchange.read_header({data, size}); }) ? size
                                                                                          : 0;
  }

  static std::size_t on_body(char* data, std::size_t, std::size_t size, void* self) {
    const auto pass_on = [&](Exchange& exchange) {
      exchange.receive(exchange.responses.back(), std::as_bytes(std::span(data, size)));
    };
    return attempt(self, pass_on) ? size : 0;
  }

  static int on_tick(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    return attempt(self, [](Exchange& exchange) { exchange.monitor.check(); }) ? 0 : 1;
  }
};

// A site that has never answered is out of reach, and the user should hear of that at once.
bool may_pass(CURLcode failure, bool has_answered) {
  switch (failure) {
    case CURLE_GOT_NOTHING:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
    case CURLE_PARTIAL_FILE:
    case CURLE_RECV_ERROR:
    case CURLE_SEND_ERROR:
      return true;
    case CURLE_COULDNT_CONNECT:
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SSL_CONNECT_ERROR:
      return has_answered;
    default:
      return false;
  }
}

}  // namespace

std::string Response::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found != headers.end() ? found->second : "";
}

std::optional<double> Response::retry_after() const {
  const std::string told = header("retry-after");
  if (const auto seconds = parse_number(told)) return seconds;
  const std::time_t date = curl_getdate(told.c_str(), nullptr);
  return date < 0 ? std::nullopt : std::optional(std::difftime(date, std::time(nullptr)));
}

void Http::set(auto option, auto value) { curl_easy_setopt(curl_.get(), option, value); }

Http::Http(std::string site, const std::string& token, const Monitor& monitor)
    : site_(std::move(site)), monitor_(monitor), curl_(curl_easy_init(), curl_easy_cleanup) {
  if (!curl_) throw std::bad_alloc();
  while (site_.ends_with('/')) site_.pop_back();
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  if (!site_.starts_with("http://")) set(CURLOPT_REDIR_PROTOCOLS_STR, "https");
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_ACCEPT_ENCODING, "identity");  // so that a length is that of the file
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_NOPROGRESS, 0L);
  set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kSecondsToConnect);
  set(CURLOPT_LOW_SPEED_TIME, kSecondsOfSilence);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_USERAGENT, fmt::format("quadrat/{}", kVersion).c_str());
  set(CURLOPT_HEADERFUNCTION, Exchange::on_header);
  set(CURLOPT_WRITEFUNCTION, Exchange::on_body);
  set(CURLOPT_XFERINFOFUNCTION, Exchange::on_tick);
  if (!token.empty()) {
    set(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    set(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
  // SSL_CERT_FILE comes last, since a wheel sets it to its own certificates, and so does conda.
  const std::string bundle =
      from_environment({"CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"});
  if (!bundle.empty()) set(CURLOPT_CAINFO, bundle.c_str());
  const std::string certificates = from_environment({"SSL_CERT_DIR"});
  if (!certificates.empty()) set(CURLOPT_CAPATH, certificates.c_str());
}

std::string Http::name() const {
  const std::size_t at = site_.rfind('@');
  return at == std::string::npos ? site_ : site_.substr(at + 1);
}

Responses Http::head(const std::string& path, Redirects redirects) {
  set(CURLOPT_NOBODY, 1L);
  set(CURLOPT_RANGE, static_cast<const char*>(nullptr));
  return perform(path, redirects, {});
}

Responses Http::get(const std::string& path, std::uint64_t first, std::optional<std::uint64_t> end,
                    const Receiver& receive) {
  const std::string range = end ? fmt::format("{}-{}", first, *end - 1) : fmt::format("{}-", first);
  set(CURLOPT_HTTPGET, 1L);
  set(CURLOPT_RANGE, first > 0 || end ? range.c_str() : nullptr);
  return perform(path, Redirects::follow, receive);
}

Responses Http::perform(const std::string& path, Redirects redirects, const Receiver& receive) {
  Exchange exchange{curl_.get(), monitor_, receive};
  set(CURLOPT_URL, (site_ + path).c_str());
  set(CURLOPT_FOLLOWLOCATION, redirects == Redirects::follow ? 1L : 0L);
  for (const auto option : {CURLOPT_HEADERDATA, CURLOPT_WRITEDATA, CURLOPT_XFERINFODATA}) {
    set(option, &exchange);
  }
  const CURLcode result = curl_easy_perform(curl_.get());
  if (exchange.failure) std::rethrow_exception(exchange.failure);
  has_answered_ |= !exchange.responses.empty();
  if (result == CURLE_OK || result == CURLE_HTTP_RETURNED_ERROR) {
    return std::move(exchange.responses);
  }
  const char* cause = curl_easy_strerror(result);
  if (may_pass(result, has_answered_)) throw BrokenConnection(About(name()), "{}", cause);
  throw Error(About(name()), "{}", cause);
}

}  // namespace quadrat::embedding
