#include "quadrat/search/sheet.h"

#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/catalog/contents.h"
#include "quadrat/catalog/settings.h"
#include "quadrat/collection/outputs.h"
#include "quadrat/search/preview.h"

namespace quadrat {
namespace {

std::string short_name(const Address& address) {
  const std::string name = as_printable(address.path.filename().native());
  return address.time ? fmt::format("{} at {:.1f} s", name, *address.time) : name;
}

// A stored thumbnail where there is one: it is quicker, and there when the drive is not.
Json cell_for(const Address& address, const Bytes& thumbnail, std::string caption,
              const char* mark) {
  Json cell{{"caption", std::move(caption)}, {"mark", mark}};
  if (thumbnail.empty() || address.region) {
    cell["item"] = to_string(address);
  } else {
    cell["thumbnail"] = pack(thumbnail);
  }
  return cell;
}

Json sheet_request(catalog::Database& database, const Answer& answer) {
  Json cells = Json::array();
  for (const Example& example : answer.examples) {
    const Address& address = example.address;
    const auto content = catalog::find_content(database, example.hash);
    const Bytes thumbnail =
        content && !address.time ? catalog::read_thumbnail(database, content->id, 0) : Bytes{};
    std::error_code ignored;
    if (thumbnail.empty() && !std::filesystem::exists(address.path, ignored)) continue;
    const char* liked = cells.empty() ? "example" : "like";
    cells.push_back(cell_for(address, thumbnail, short_name(address),
                             example.relevance > 0 ? liked : "unlike"));
  }
  int rank = 0;
  for (const Hit& hit : answer.hits) {
    cells.push_back(cell_for(hit.address, stored_thumbnail(database, hit.content, hit.address),
                             fmt::format("{}. {}", ++rank, short_name(hit.address)), ""));
  }
  return {{"cells", std::move(cells)}, {"settings", catalog::read_settings(database).extract}};
}

}  // namespace

void write_sheet(Collection& collection, const Answer& answer, const std::filesystem::path& path,
                 const Monitor& monitor) {
  if (answer.hits.size() > kMostSheetCells) {
    throw UsageError("{}: a sheet holds at most {} hits", path.string(), kMostSheetCells);
  }
  Json request = sheet_request(collection.read().database(), answer);
  write_output(collection, path, [&](const std::filesystem::path& temporary) {
    request["out"] = temporary.string();
    const Json sheet = collection.workers().call("sheet", std::move(request), monitor);
    for (const Json& warning : sheet.at("warnings")) monitor.warn(warning.get<std::string>());
  });
}

}  // namespace quadrat
