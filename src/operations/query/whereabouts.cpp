#include "operations/query/whereabouts.h"

#include <algorithm>

#include "operations/analysis/describe.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

bool is_in_its_file(const Example& example, catalog::Database& database, const Monitor& monitor) {
  std::error_code ignored;
  const std::filesystem::path& path = example.address.path;
  if (!std::filesystem::is_regular_file(path, ignored)) return false;
  try {
    const auto content = stored_content(database, path, monitor);
    return (content ? content->hash : identity_hash(path, monitor)) == example.hash;
  } catch (const SystemError&) {
    return false;  // an unreadable file is as good as gone, and the mark may not need it
  }
}

}  // namespace

std::optional<catalog::Content> locate(Example& example, catalog::Database& database,
                                       Presences& presences, const Monitor& monitor) {
  std::filesystem::path& path = example.address.path;
  if (example.hash.empty()) {
    auto content = stored_content(database, path, monitor);
    example.hash = content ? content->hash : identity_hash(path, monitor);
    example.content = content ? content->id : 0;
    example.presence = presences.of(path);
    return content;
  }

  auto content = catalog::find_content(database, example.hash);
  example.content = content ? content->id : 0;
  example.presence = Presence::here;
  if (is_in_its_file(example, database, monitor)) return content;
  const auto files =
      content ? catalog::files_with_content(database, content->id) : std::vector<catalog::File>{};
  const bool has_moved =
      !files.empty() && std::ranges::count(files, path.native(), &catalog::File::path) == 0;
  if (has_moved) path = files.front().path;
  if (!has_moved || !is_in_its_file(example, database, monitor)) {
    const bool is_offline = !files.empty() && presences.of(path) == Presence::offline;
    example.presence = is_offline ? Presence::offline : Presence::gone;
  }
  return content;
}

std::optional<catalog::Content> locate_anew(Example& example, catalog::Database& database,
                                            Presences& presences, const Monitor& monitor) {
  auto content = locate(example, database, presences, monitor);
  if (content || example.presence == Presence::here ||
      !catalog::find_file(database, example.address.path.string())) {
    return content;
  }
  example.hash.clear();
  return locate(example, database, presences, monitor);
}

}  // namespace quadrat
