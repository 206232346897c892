#pragma once

#include <filesystem>
#include <mutex>

#include "quadrat/server/http.h"

namespace quadrat::server {

// Examples that the user dropped on the page. They lie in a private folder under their hashes, so
// that bookmarks and saved searches still find them; the oldest make room for new ones.
class Uploads {
 public:
  explicit Uploads(std::filesystem::path folder);

  const std::filesystem::path& folder() const { return folder_; }

  // Stores a request's body. Of `name`, only a plain extension is used.
  std::filesystem::path add(const Request& request, const std::filesystem::path& name);

  // By its file name. None for anything that add() did not return.
  std::optional<std::filesystem::path> find(std::string_view id) const;

 private:
  void evict();

  std::filesystem::path folder_;
  std::mutex mutex_;
};

}  // namespace quadrat::server
