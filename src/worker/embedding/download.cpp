#include "worker/embedding/download.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <exception>
#include <memory>
#include <thread>

#include "base/environment.h"
#include "base/files.h"
#include "base/text.h"
#include "quadrat/base/version.h"
#include "records/model.h"
#include "worker/embedding/architectures.h"
#include "worker/embedding/folder.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick(100);
constexpr long kPatienceSeconds = 60;
constexpr long kNotFound = 404;

// One file on its way. An exception must not pass through libcurl, so it waits here.
struct Transfer {
  AtomicFile file;
  std::string stage;
  const Monitor& monitor;
  Clock::time_point reported;
  std::exception_ptr failure;

  bool attempt(const auto& action) {
    try {
      action();
    } catch (...) {
      failure = std::current_exception();
    }
    return !failure;
  }

  static std::size_t write(char* data, std::size_t, std::size_t size, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    const auto bytes = std::as_bytes(std::span(data, size));
    return transfer.attempt([&] { transfer.file.write(bytes); }) ? size : 0;
  }

  static int report(void* self, curl_off_t total, curl_off_t done, curl_off_t, curl_off_t) {
    auto& transfer = *static_cast<Transfer*>(self);
    if (Clock::now() - transfer.reported < kTick) return 0;
    transfer.reported = Clock::now();
    const auto tell = [&] { transfer.monitor.progress(transfer.stage, done / 1e6, total / 1e6); };
    return transfer.attempt(tell) ? 0 : 1;
  }
};

// A repository of the hub and its local copy, which no other process writes meanwhile.
class Mirror {
 public:
  Mirror(std::string repository, const Monitor& monitor)
      : repository_(std::move(repository)),
        folder_(download_folder(repository_)),
        monitor_(monitor) {
    fs::create_directories(folder_);
    lock();
    for (const fs::path& path : fs::recursive_directory_iterator(folder_)) {
      // Left by a download that was killed.
      if (path.filename().string().starts_with(AtomicFile::kPrefix)) fs::remove(path);
    }
    configure();
  }

  const fs::path& folder() const { return folder_; }

  // False if the repository has no such file.
  bool fetch(std::string_view name) {
    const fs::path path = folder_ / name;
    if (fs::exists(path)) return true;
    fs::create_directories(path.parent_path());
    std::string endpoint = from_environment({"HF_ENDPOINT"}, "https://huggingface.co");
    if (endpoint.ends_with('/')) endpoint.pop_back();
    const std::string url = fmt::format("{}/{}/resolve/main/{}", endpoint, repository_, name);
    Transfer transfer{AtomicFile(path), fmt::format("Downloading {} (MB)", name), monitor_,
                      Clock::now()};
    set(CURLOPT_URL, url.c_str());
    set(CURLOPT_WRITEDATA, &transfer);
    set(CURLOPT_XFERINFODATA, &transfer);
    const CURLcode result = curl_easy_perform(curl_.get());
    if (transfer.failure) std::rethrow_exception(transfer.failure);

    long status = 0;
    curl_easy_getinfo(curl_.get(), CURLINFO_RESPONSE_CODE, &status);
    if (status == kNotFound) return false;
    if (result == CURLE_HTTP_RETURNED_ERROR) {
      const bool is_refusal = status == 401 || status == 403;
      throw Error(About(repository_), "{} answered HTTP {}{}", endpoint, status,
                  is_refusal ? "; the model does not exist there, or is not public" : "");
    }
    if (result != CURLE_OK) throw Error("{}: {}", url, curl_easy_strerror(result));
    transfer.file.commit();
    return true;
  }

  // The first that the repository has, with the weights that a large network keeps beside it.
  bool fetch_network(const std::vector<std::string>& names) {
    const auto found = std::ranges::find_if(names, [&](const auto& name) { return fetch(name); });
    if (found != names.end()) fetch(*found + "_data");
    return found != names.end();
  }

  void fetch_tokenizer() {
    if (fetch("spiece.model") || fetch("tokenizer.json")) return;
    fetch("vocab.json");
    fetch("merges.txt");
  }

 private:
  void set(CURLoption option, auto value) { curl_easy_setopt(curl_.get(), option, value); }

  void lock() {
    lock_ = Descriptor(open(folder_.c_str(), O_RDONLY | O_CLOEXEC));
    while (flock(lock_.get(), LOCK_EX | LOCK_NB) != 0) {
      if (errno != EWOULDBLOCK) throw_system_error(folder_);
      monitor_.progress("Waiting for another download", 0, 0);
      std::this_thread::sleep_for(kTick);
    }
  }

  void configure() {
    if (!curl_) throw Error("libcurl could not start");
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, 1L);
    set(CURLOPT_FAILONERROR, 1L);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_NOPROGRESS, 0L);
    set(CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
    set(CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
    set(CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(CURLOPT_USERAGENT, fmt::format("quadrat/{}", kVersion).c_str());
    set(CURLOPT_WRITEFUNCTION, Transfer::write);
    set(CURLOPT_XFERINFOFUNCTION, Transfer::report);
    if (!from_environment({"HF_ENDPOINT"}).starts_with("http://"))
      set(CURLOPT_REDIR_PROTOCOLS_STR, "https");
    const std::string bundle =
        from_environment({"CURL_CA_BUNDLE", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"});
    if (!bundle.empty()) set(CURLOPT_CAINFO, bundle.c_str());
    const std::string certificates = from_environment({"SSL_CERT_DIR"});
    if (!certificates.empty()) set(CURLOPT_CAPATH, certificates.c_str());
  }

  std::string repository_;
  fs::path folder_;
  const Monitor& monitor_;
  Descriptor lock_;
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl_{curl_easy_init(), curl_easy_cleanup};
};

}  // namespace

void download_model(const std::string& repository, std::string_view precision,
                    const Monitor& monitor) {
  const fs::path receipt = download_receipt(repository, precision);
  if (fs::exists(receipt)) return;
  const std::string offline = fold_case(from_environment({"HF_HUB_OFFLINE"}));
  if (offline == "1" || offline == "true" || offline == "yes" || offline == "on") {
    throw Error(About(repository), "has not been downloaded, and HF_HUB_OFFLINE is set");
  }

  Mirror mirror(repository, monitor);
  const bool is_described = mirror.fetch("config.json");
  mirror.fetch("preprocessor_config.json");
  const std::string type = model_type(mirror.folder());
  if (!mirror.fetch_network(picture_network_names(precision)) &&
      (!is_known_architecture(type) || !mirror.fetch(kCheckpoint))) {
    throw Error(About(repository), "{}; `quadrat models` lists some that work",
                is_described ? "has neither an ONNX file nor a checkpoint that quadrat runs"
                             : "there is no such model or folder");
  }

  if (const std::string half = text_half_of(repository); !half.empty()) {
    Mirror text(half, monitor);
    if (text.fetch_network({"model.onnx"})) text.fetch_tokenizer();
  }
  if (mirror.fetch_network(text_network_names(precision)) || has_text_tower(type)) {
    mirror.fetch_tokenizer();
  }
  AtomicFile(receipt).commit();
}

}  // namespace quadrat::embedding
