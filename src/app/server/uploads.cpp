#include "app/server/uploads.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <vector>

#include "base/files.h"
#include "base/hash.h"
#include "operations/browse/preview.h"
#include "storage/catalog/marks.h"

namespace quadrat::server {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kUploadsKept = 64;
constexpr std::uintmax_t kBytesKept = 2 * kLargestUpload;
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

// What a server that was killed had half written. Younger files may be a running server's.
void remove_leftovers(const fs::path& folder) {
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::days(1);
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename().string().starts_with(AtomicFile::kPrefix) &&
        entry.last_write_time(ignored) < yesterday) {
      fs::remove(entry, ignored);
    }
  }
}

}  // namespace

Uploads::Uploads(Collection& collection)
    : collection_(collection), folder_(collection.folder() / "page-uploads") {
  if (mkdir(folder_.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw_system_error(folder_);
  remove_leftovers(folder_);
}

fs::path Uploads::add(const Request& request, const std::string& name, const Monitor& monitor) {
  const auto place = quota_.take();
  std::string extension = fs::path(name).extension();
  if (!is_extension(extension)) extension.clear();
  AtomicFile incoming(folder_ / ("incoming" + extension));  // not committed, but named by its hash
  request.read_body(kLargestUpload, [&](std::string_view bytes) {
    incoming.write(std::as_bytes(std::span(bytes)));
  });
  require_readable(incoming.temporary_path(), name, monitor);
  fs::path path = folder_ / (content_hash(incoming.temporary_path(), monitor) + extension);
  fs::rename(incoming.temporary_path(), path);
  evict();
  return path;
}

std::optional<fs::path> Uploads::find(std::string_view id) const {
  std::error_code ignored;
  if (!is_id(id) || !fs::exists(folder_ / id, ignored)) return std::nullopt;
  return folder_ / id;
}

void Uploads::require_readable(const fs::path& path, const std::string& name,
                               const Monitor& monitor) {
  try {
    render_item(collection_, {path}, 1, monitor);
  } catch (const Error& error) {
    throw Error(About(name), "{}", error.cause());
  }
}

void Uploads::evict() {
  const std::scoped_lock lock(eviction_);
  std::vector<std::pair<fs::file_time_type, fs::path>> uploads;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (is_id(entry.path().filename().string())) {
      uploads.emplace_back(entry.last_write_time(), entry.path());
    }
  }
  std::ranges::sort(uploads, std::greater{});
  const Session session = collection_.read();
  std::uintmax_t bytes = 0;
  for (std::size_t i = 0; i < uploads.size(); ++i) {
    const fs::path& path = uploads[i].second;
    bytes += fs::file_size(path);
    if (i < kUploadsKept && bytes <= kBytesKept) continue;
    if (!catalog::has_marks_under(session.database(), path)) {
      fs::remove(path);
    }
  }
}

}  // namespace quadrat::server
