#include "quadrat/semantic/csv.h"

#include "quadrat/base/json.h"

namespace quadrat::semantic {

Cells read_csv(Collection& collection, const std::filesystem::path& path,
               const std::string& encoding, const Monitor& monitor) {
  return collection.workers().call(
      "read_csv", {{"path", path.string()}, {"encoding", encoding.empty() ? "UTF-8" : encoding}},
      monitor);
}

}  // namespace quadrat::semantic
