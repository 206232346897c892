#include "quadrat/collection/describe.h"

#include <unistd.h>

#include "quadrat/base/json.h"
#include "quadrat/collection/identity.h"

namespace quadrat {

Record describe_in_worker(Collection& collection, const std::filesystem::path& path,
                          const ExtractSettings& settings, int threads, const Monitor& monitor) {
  Record record;
  const auto on_part = [&](const Json& part) {
    if (part.contains("frame")) record.frames.push_back(part["frame"]);
    if (part.contains("tiles")) record.tiles.push_back(part["tiles"]);
    if (part.contains("progress")) monitor.progress("Reading", part["progress"], 1);
  };
  record.info = collection.workers().call(
      "describe", {{"path", path.string()}, {"settings", settings}, {"threads", threads}}, monitor,
      on_part);
  return record;
}

std::optional<catalog::Content> stored_content(catalog::Database& database,
                                               const std::filesystem::path& path,
                                               const Monitor& monitor) {
  const auto file = catalog::find_file(database, path.string());
  if (file && (access(path.c_str(), F_OK) != 0 || stamp_of(path) == file->stamp)) {
    return catalog::read_content(database, file->content);
  }
  return catalog::find_content(database, identity_hash(path, monitor));
}

}  // namespace quadrat
