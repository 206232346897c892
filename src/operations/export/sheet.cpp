#include "quadrat/search/sheet.h"

#include "base/text.h"
#include "operations/analysis/sheets.h"
#include "operations/browse/preview.h"
#include "storage/catalog/contents.h"

namespace quadrat {
namespace {

using requests::CellMark;

std::string short_name(const Address& address) {
  const std::string name = as_printable(address.path.filename().native());
  if (address.page) return fmt::format("{}, page {}", name, *address.page);
  return address.time ? fmt::format("{} at {:.1f} s", name, *address.time) : name;
}

// A stored thumbnail where there is one: it is quicker, and there when the drive is not.
SheetCell cell_for(const Address& address, Bytes thumbnail, std::string caption, CellMark mark) {
  return {std::move(caption), address.region ? Bytes() : std::move(thumbnail), address, mark};
}

std::vector<SheetCell> cells_of(catalog::Database& database, const Answer& answer) {
  std::vector<SheetCell> cells;
  std::vector<Example> examples = answer.examples;
  for (const LabelClause& clause : answer.labels) {
    if (clause.source) examples.push_back(*clause.source);
  }
  for (const Example& example : examples) {
    const Address& address = example.address;
    const Bytes thumbnail = stored_thumbnail(database, example.content, address);
    if (thumbnail.empty() && example.presence != Presence::here) continue;
    const CellMark liked = cells.empty() ? CellMark::example : CellMark::like;
    cells.push_back(cell_for(address, thumbnail, short_name(address),
                             example.relevance > 0 ? liked : CellMark::unlike));
  }
  int rank = 0;
  for (const Hit& hit : answer.hits) {
    if (hit.is_liked) continue;  // it is among the examples
    cells.push_back(cell_for(hit.address, stored_thumbnail(database, hit.content, hit.address),
                             fmt::format("{}. {}", ++rank, short_name(hit.address)),
                             CellMark::none));
    for (const auto [x, y] : hit.corners)
      cells.back().outline.push_back({x / hit.size.width, y / hit.size.height});
  }
  return cells;
}

}  // namespace

void write_sheet(Collection& collection, const Answer& answer, const std::filesystem::path& path,
                 const Monitor& monitor) {
  if (answer.hits.size() > kMostSheetCells) {
    throw UsageError(About(path), "a sheet holds at most {} hits", kMostSheetCells);
  }
  std::vector<SheetCell> cells = cells_of(collection.read().database(), answer);
  draw_sheet(collection, std::move(cells), path, monitor);
}

}  // namespace quadrat
