#include "operations/analysis/sheets.h"

#include "protocol/workers/pool.h"
#include "storage/collection/outputs.h"

namespace quadrat {

void draw_sheet(Collection& collection, std::vector<SheetCell> cells,
                const std::filesystem::path& path, const Monitor& monitor) {
  write_output(collection, path, [&](const std::filesystem::path& temporary) {
    collection.workers().call(
        requests::DrawSheet{std::move(cells), temporary, collection.settings().extract}, monitor);
  });
}

}  // namespace quadrat
