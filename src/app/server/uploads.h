#pragma once

#include <filesystem>
#include <mutex>

#include "app/server/limits.h"
#include "app/server/quota.h"
#include "quadrat/collection/collection.h"

namespace quadrat::server {

// Examples that the user dropped on the page. They lie in a private folder under their hashes, so
// that bookmarks still find them. The oldest make room for new ones, unless they bear a saved mark.
// Thread-safe.
class Uploads {
 public:
  explicit Uploads(Collection& collection);

  const std::filesystem::path& folder() const { return folder_; }

  // Stores a request's body if it is a picture or video. Of `name`, which errors mention, only a
  // plain extension is kept.
  std::filesystem::path add(const Request& request, const std::string& name,
                            const Monitor& monitor);

  // By its file name. None for anything that add() did not return.
  std::optional<std::filesystem::path> find(std::string_view id) const;

 private:
  void require_readable(const std::filesystem::path& path, const std::string& name,
                        const Monitor& monitor);
  void evict();

  Collection& collection_;
  std::filesystem::path folder_;
  Quota quota_{kUploadsAtOnce, "uploads"};
  std::mutex eviction_;
};

}  // namespace quadrat::server
