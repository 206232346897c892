#include "quadrat/server/uploads.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "quadrat/base/hash.h"

namespace quadrat::server {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kMostUploads = 64;
constexpr std::uintmax_t kMostBytes = 1'000'000'000;
constexpr std::size_t kHashDigits = 32;
constexpr std::size_t kLongestExtension = 5;

bool is_plain(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char c) { return std::isalnum(c) != 0; });
}

bool is_extension(std::string_view text) {
  return text.size() <= kLongestExtension && text.starts_with('.') && is_plain(text.substr(1));
}

bool is_id(std::string_view name) {
  return name.size() >= kHashDigits && is_plain(name.substr(0, kHashDigits)) &&
         (name.size() == kHashDigits || is_extension(name.substr(kHashDigits)));
}

}  // namespace

Uploads::Uploads(fs::path folder) : folder_(std::move(folder)) {
  if (mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_system_error(folder_);
}

fs::path Uploads::add(const Request& request, const fs::path& name) {
  const std::scoped_lock one_at_a_time(mutex_);  // which also bounds the unfinished ones
  AtomicFile incoming(folder_ / "incoming");     // never committed: it is renamed to its hash
  request.read_body(kLargestBody, [&](std::string_view bytes) {
    incoming.write(std::as_bytes(std::span(bytes)));
  });
  const std::string extension = name.extension().string();
  fs::path path = folder_ / content_hash(incoming.temporary_path());
  if (is_extension(extension)) path += extension;
  fs::rename(incoming.temporary_path(), path);
  evict();
  return path;
}

std::optional<fs::path> Uploads::find(std::string_view id) const {
  std::error_code ignored;
  if (!is_id(id) || !fs::exists(folder_ / id, ignored)) return std::nullopt;
  return folder_ / id;
}

void Uploads::evict() {
  std::vector<std::pair<fs::file_time_type, fs::path>> uploads;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (is_id(entry.path().filename().string())) {
      uploads.emplace_back(entry.last_write_time(), entry.path());
    }
  }
  std::ranges::sort(uploads, std::greater{});
  std::uintmax_t bytes = 0;
  for (std::size_t i = 0; i < uploads.size(); ++i) {
    bytes += fs::file_size(uploads[i].second);
    if (i >= kMostUploads || bytes > kMostBytes) fs::remove(uploads[i].second);
  }
}

}  // namespace quadrat::server
