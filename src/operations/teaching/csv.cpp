#include "operations/teaching/csv.h"

#include "base/json.h"
#include "protocol/requests/annotations.h"
#include "protocol/workers/pool.h"

namespace quadrat::semantic {

Cells read_csv(Collection& collection, const std::filesystem::path& path,
               const std::string& encoding, const Monitor& monitor) {
  return collection.workers().call(requests::ReadCsv{path, encoding.empty() ? "UTF-8" : encoding},
                                   monitor);
}

}  // namespace quadrat::semantic
