#include "operations/analysis/describe.h"

#include <unistd.h>

#include "protocol/requests/analysers.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/sources/identity.h"

namespace quadrat {

Record describe_in_worker(Collection& collection, const std::filesystem::path& path,
                          const ExtractSettings& settings, int threads, const Monitor& monitor) {
  Record record;
  const auto keep = [&](requests::Analyse::Part part) {
    if (part.frame) record.frames.push_back(std::move(*part.frame));
    if (part.tiles) record.tiles.push_back(std::move(*part.tiles));
  };
  requests::Analyse request{.path = path, .settings = settings, .threads = threads};
  for (const Analyser& analyser : analysers_for(settings))
    request.analysers.push_back(analyser.name);
  record.info = collection.workers().call(request, monitor, keep);
  return record;
}

std::optional<catalog::Content> stored_content(catalog::Database& database,
                                               const std::filesystem::path& path,
                                               const Monitor& monitor) {
  const auto file = catalog::find_file(database, path.string());
  if (file && (access(path.c_str(), F_OK) != 0 || file->stamp.still_holds(stamp_of(path)))) {
    return catalog::read_content(database, file->content);
  }
  return catalog::find_content(database, identity_hash(path, monitor));
}

}  // namespace quadrat
