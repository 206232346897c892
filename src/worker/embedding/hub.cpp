#include "worker/embedding/hub.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <thread>

#include "base/environment.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/text.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

constexpr std::chrono::milliseconds kTick(100);
constexpr int kRetries = 5;
constexpr double kLongestBackOff = 8;  // seconds
constexpr double kLongestWait = 600;   // the hub counts requests over five minutes
constexpr std::size_t kSha1Digits = 40;
constexpr std::size_t kSha256Digits = 64;

enum Status {
  kOk = 200,
  kPartialContent = 206,
  kUnauthorized = 401,
  kForbidden = 403,
  kNotFound = 404,
  kRequestTimeout = 408,
  kTooManyRequests = 429,
};

bool is_redirect(const Response& response) { return response.status / 100 == 3; }

bool is_busy(const Response& response) {
  return response.status == kRequestTimeout || response.status == kTooManyRequests ||
         response.status / 100 == 5;
}

bool is_web_page(const Response& response) {
  return fold_case(response.header("content-type")).starts_with("text/html");
}

// For a page that is not labelled as one. Of a model's files only a binary one can start with '<'.
bool is_web_page(const fs::path& path) {
  const MappedFile file(path);
  const std::string_view start(reinterpret_cast<const char*>(file.bytes().data()),
                               std::min<std::size_t>(file.bytes().size(), 256));
  const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  return first != std::string_view::npos && start[first] == '<' &&
         start.find('\0') == std::string_view::npos;
}

std::string token() {
  std::string given(trim(from_environment({"HF_TOKEN"})));
  if (!is_printable(given)) throw Error(About("HF_TOKEN"), "holds a line break or another control");
  return given;
}

bool is_hex(std::string_view text, std::size_t digits) {
  return text.size() == digits && text.find_first_not_of("0123456789abcdef") == std::string::npos;
}

// A file store's own ETag looks like a hash of the file, but is none. So only the hub's counts.
std::string told_hash(const Responses& responses) {
  for (const Response& response : responses) {
    const bool is_from_hub =
        &response == &responses.front() || response.headers.contains("x-repo-commit");
    std::string tag = response.header("x-linked-etag");
    if (tag.empty() && is_from_hub) tag = response.header("etag");
    std::erase_if(tag, [](char letter) { return letter == 'W' || letter == '/' || letter == '"'; });
    if (is_hex(tag, kSha1Digits) || is_hex(tag, kSha256Digits)) return tag;
  }
  return "";
}

std::optional<std::uint64_t> told_size(const Responses& responses) {
  for (const Response& response : responses) {
    auto size = parse_number(response.header("x-linked-size"));
    if (!size && response.status == kOk) size = parse_number(response.header("content-length"));
    if (size && *size >= 0 && *size < 0x1p53) return static_cast<std::uint64_t>(*size);
  }
  return std::nullopt;
}

// In seconds: from `RateLimit: "resolvers";r=0;t=42`, or from Retry-After.
std::optional<double> told_wait(const Response& response) {
  std::string limit = response.header("ratelimit");
  std::erase(limit, ' ');
  constexpr std::string_view kUsedUp = ";r=0;t=";
  if (const std::size_t at = limit.find(kUsedUp); at != std::string::npos) {
    return std::strtod(&limit[at + kUsedUp.size()], nullptr);
  }
  return response.retry_after();
}

std::string hash_like(std::string_view example, const fs::path& path, const Monitor& monitor) {
  constexpr std::size_t kPiece = 1 << 22;
  const bool is_git = example.size() == kSha1Digits;
  const std::unique_ptr<GChecksum, decltype(&g_checksum_free)> state(
      g_checksum_new(is_git ? G_CHECKSUM_SHA1 : G_CHECKSUM_SHA256), g_checksum_free);
  const auto add = [&](const void* data, std::size_t size) {
    g_checksum_update(state.get(), static_cast<const guchar*>(data), static_cast<gssize>(size));
  };
  const MappedFile file(path);
  const std::size_t size = file.bytes().size();
  if (is_git) {
    const std::string header = fmt::format("blob {}", size);
    add(header.c_str(), header.size() + 1);
  }
  for (std::size_t done = 0; done < size; done += kPiece) {
    if (done > 0) monitor.progress("Checking the download (MB)", done / 1e6, size / 1e6);
    add(&file.bytes()[done], std::min(kPiece, size - done));
  }
  return g_checksum_get_string(state.get());
}

}  // namespace

// The start of a file that is being fetched.
class Hub::PartialFile {
 public:
  explicit PartialFile(const fs::path& path)
      : path_(path), file_(open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666)) {
    if (file_.get() < 0) throw_system_error(path);
    size_ = fs::file_size(path);
  }

  std::uint64_t size() const { return size_; }

  void clear() {
    if (ftruncate(file_.get(), 0) != 0) throw_system_error(path_);
    size_ = 0;
  }

  void sync() const {
    if (fsync(file_.get()) != 0) throw_system_error(path_);
  }

  void append(std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const auto count = write(file_.get(), bytes.data(), bytes.size());
      if (count < 0 && errno != EINTR) throw_system_error(path_);
      if (count < 0) continue;
      bytes = bytes.subspan(count);
      size_ += count;
    }
  }

 private:
  fs::path path_;
  Descriptor file_;
  std::uint64_t size_ = 0;
};

bool HubFile::matches(const fs::path& path, const Monitor& monitor) const {
  if (!fs::is_regular_file(path) || (size && *size != fs::file_size(path))) return false;
  return hash.empty() || hash == hash_like(hash, path, monitor);
}

Hub::Hub(std::string repository, std::string revision, const Monitor& monitor)
    : repository_(std::move(repository)),
      revision_(std::move(revision)),
      monitor_(monitor),
      http_(from_environment({"HF_ENDPOINT"}, "https://huggingface.co"), token(), monitor) {}

std::optional<HubFile> Hub::find(const std::string& name) {
  const auto ask = [&](Http::Redirects redirects) {
    return persist(name, [&] { return http_.head(path_of(name), redirects); });
  };
  // The hub redirects a large file to a store, which need not answer HEAD.
  const auto is_answer = [](const Response& response) {
    return !is_redirect(response) || response.headers.contains("x-linked-etag");
  };
  Responses responses = ask(Http::Redirects::stop);
  if (!is_answer(responses.back())) {
    responses = ask(Http::Redirects::follow);
    const auto answer = std::ranges::find_if(responses, is_answer);
    if (answer != responses.end()) responses.erase(answer + 1, responses.end());
  }

  for (const Response& response : responses) {
    const std::string commit = response.header("x-repo-commit");
    if (revision_.empty() && is_hex(commit, kSha1Digits)) revision_ = commit;
  }
  const Response& last = responses.back();
  const std::string code = last.header("x-error-code");
  if (last.status == kNotFound && (code.empty() || code == "EntryNotFound")) return std::nullopt;
  if (!is_redirect(last)) require_success(name, last);
  return HubFile{name, told_size(responses), told_hash(responses)};
}

void Hub::fetch(const HubFile& file, const fs::path& path) {
  assemble(
      file, path, [&](PartialFile& partial) { fetch_rest(file, {}, partial); },
      [&](const fs::path& partial) { return file.matches(partial, monitor_); });
}

void Hub::fetch_picture_tower(const HubFile& file, const Split& split, const fs::path& path) {
  const auto fill = [&](PartialFile& partial) {
    fetch_rest(file, {.end = split.text_first}, partial);
    fetch_rest(file, {split.text_end, file.size, split.text_first}, partial);
  };
  assemble(file, path, fill, [&](const fs::path& partial) {
    return content_hash(partial, monitor_) == split.picture_hash;
  });
}

void Hub::complete(const HubFile& file, const Split& split, const fs::path& picture_tower,
                   const fs::path& path) {
  const auto fill = [&](PartialFile& partial) {
    fetch_rest(file, {.end = split.text_end}, partial);
    const MappedFile tower(picture_tower);
    const std::size_t first = split.text_first + partial.size() - split.text_end;
    partial.append(tower.bytes().subspan(std::min(first, tower.bytes().size())));
  };
  assemble(file, path, fill,
           [&](const fs::path& partial) { return file.matches(partial, monitor_); });
}

void Hub::assemble(const HubFile& file, const fs::path& path,
                   const std::function<void(PartialFile&)>& fill,
                   const std::function<bool(const fs::path&)>& is_sound) {
  const std::string version =
      fmt::format("{} {} {}", path.filename().string(), file.hash.empty() ? revision_ : file.hash,
                  file.size.value_or(0));
  const fs::path partial =
      path.parent_path() /
      fmt::format("{}{:016x}", kPartialPrefix, checksum(std::as_bytes(std::span(version))));
  // What an earlier run left may be at fault, and then the whole is fetched once more.
  for (bool is_resumed = fs::exists(partial);; is_resumed = false) {
    PartialFile growing(partial);
    fill(growing);
    growing.sync();
    const bool is_page = is_web_page(partial);
    if (!is_page && is_sound(partial)) break;
    fs::remove(partial);
    if (is_page) throw_web_page(file.name);
    if (!is_resumed) {
      throw Error(about(file.name), "arrived damaged: it lacks the size or hash that {} gave",
                  http_.name());
    }
  }
  fs::rename(partial, path);
}

void Hub::fetch_rest(const HubFile& file, const Stretch& stretch, PartialFile& partial) {
  // What the size of the local file will be.
  const auto size = stretch.end ? stretch.place + *stretch.end - stretch.first : file.size;
  const std::string stage = fmt::format("Downloading {} (MB)", file.name);
  Clock::time_point reported;
  bool has_begun = false;
  const auto receive = [&](const Response& response, std::span<const std::byte> bytes) {
    require_success(file.name, response);
    if (!std::exchange(has_begun, true) && response.status != kPartialContent) {
      if (stretch.end) throw NoRanges(about(file.name), "{} sends no parts of files", http_.name());
      partial.clear();
    }
    if (size && partial.size() + bytes.size() > *size) {
      partial.clear();
      throw Error(about(file.name), "is longer than {} said", http_.name());
    }
    partial.append(bytes);
    if (Clock::now() - reported < kTick) return;
    reported = Clock::now();
    const double total = size ? *size : parse_number(response.header("content-length")).value_or(0);
    monitor_.progress(stage, partial.size() / 1e6, total / 1e6);
  };
  const auto request = [&] {
    has_begun = false;
    if (!size) partial.clear();  // there is no telling whether it is all there already
    if (size && partial.size() >= *size) return Responses{{kOk}};
    return http_.get(path_of(file.name), stretch.first + partial.size() - stretch.place,
                     stretch.end, receive);
  };
  std::uint64_t furthest = partial.size();
  const auto has_advanced = [&] {
    return std::exchange(furthest, std::max(furthest, partial.size())) < partial.size();
  };
  require_success(file.name, persist(file.name, request, has_advanced).back());
  if (stretch.end && partial.size() < size) {
    throw Error(about(file.name), "is shorter than {} said", http_.name());
  }
}

Responses Hub::persist(const std::string& name, const std::function<Responses()>& request,
                       const std::function<bool()>& has_advanced) {
  for (int retries = 0;; ++retries) {
    std::string cause;
    double wait = 1;
    try {
      Responses responses = request();
      if (!is_busy(responses.back())) return responses;
      cause = fmt::format("{} answered HTTP {}", http_.name(), responses.back().status);
      wait = told_wait(responses.back()).value_or(std::min(1.0 * (1 << retries), kLongestBackOff));
    } catch (const BrokenConnection& error) {
      cause = error.what();
    }
    if (has_advanced && has_advanced()) retries = 0;
    if (!(wait <= kLongestWait)) {
      throw Error(about(name), "{}, and asks to be tried again in {:.0f} minutes", cause,
                  wait / 60);
    }
    if (retries == kRetries) {
      throw Error(about(name),
                  "{}; gave up after {} tries, and the next download goes on from here", cause,
                  kRetries + 1);
    }
    for (const auto end = Clock::now() + Seconds(wait); Clock::now() < end;) {
      monitor_.progress("Waiting to try the download again", 0, 0);
      std::this_thread::sleep_for(kTick);
    }
  }
}

// The hub's own words are never repeated, since they may hold the token.
void Hub::require_success(const std::string& name, const Response& response) const {
  if (response.status == kOk || response.status == kPartialContent) {
    if (is_web_page(response)) throw_web_page(name);
    return;
  }
  const About model(repository_);
  const std::string code = response.header("x-error-code");
  const std::string answer = fmt::format("{} answered HTTP {}", http_.name(), response.status);
  const char* remedy = token().empty() ? "set HF_TOKEN to the token of an account that may read it"
                                       : "check that HF_TOKEN is valid, and may read it";
  if (code == "GatedRepo") {
    throw Error(model, "{}: the model is gated; accept its terms there, and {}", answer, remedy);
  }
  if (code == "RepoNotFound" || response.status == kUnauthorized) {
    throw NoRepository(model,
                       "{}: there is no such model, or it is not public; if it is private, {}",
                       answer, remedy);
  }
  if (code == "RevisionNotFound" && !revision_.empty()) {
    throw Error(model, "{}: the revision {} is gone; delete the download to get the newest", answer,
                revision_);
  }
  throw Error(about(name), "{}{}", answer,
              response.status == kForbidden ? ": access is refused" : "");
}

void Hub::throw_web_page(const std::string& name) const {
  throw Error(about(name), "a web page came instead; a proxy or a login page may stand before {}",
              http_.name());
}

std::string Hub::path_of(const std::string& name) const {
  return fmt::format("/{}/resolve/{}/{}", repository_, revision_.empty() ? "main" : revision_,
                     name);
}

About Hub::about(const std::string& name) const { return About(repository_ + "/" + name); }

}  // namespace quadrat::embedding
