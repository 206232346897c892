#include "quadrat/search/groups.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "methods/sorting/grouping.h"
#include "operations/analysis/sheets.h"
#include "operations/query/filters.h"
#include "storage/index/picture_vectors.h"

namespace quadrat {
namespace {

using sorting::select;

constexpr std::size_t kTypical = 9;

// While a model has yet to reach over a tenth of the pictures, all are grouped by their look.
PictureVectors vectors_for(const Snapshot& snapshot, const Selection& selection,
                           const Monitor& monitor) {
  const RowFormat& format = snapshot.index->format;
  PictureVectors telling(snapshot, telling_extractor(format.settings()).id);
  const auto selected = [&](const std::vector<RowId>& rows) -> std::size_t {
    return std::ranges::count_if(rows, [&](RowId row) { return selection.allows(row); });
  };
  const std::size_t lacking = selected(telling.rows_without());
  if (lacking == 0) return telling;
  const bool goes_by_look = 9 * lacking > selected(telling.rows());
  monitor.warn(fmt::format("{} not yet fully described, so {}", count_of(lacking, "picture"),
                           goes_by_look ? "the groups go by look alone" : "in no group"));
  return goes_by_look ? PictureVectors(snapshot, format.extractors()[0].id) : telling;
}

std::filesystem::path usual_folder(const std::vector<Address>& items) {
  std::map<std::string_view, std::size_t> counts;
  for (const Address& item : items) {
    const std::string_view path = item.path.native();
    const std::string_view folder = path.substr(0, path.rfind('/'));
    if (2 * ++counts[folder] > items.size()) return folder;
  }
  return {};
}

Group group_of(std::span<const RowId> rows, StoredItems& items) {
  Group group;
  std::set<std::pair<std::int64_t, int>> shown;  // so that copies do not fill a card
  for (const RowId row : rows) {
    group.items.push_back(items.address(items.index().row(row)));
    if (shown.size() == kTypical) continue;
    Hit hit = items.hit({row});
    if (shown.emplace(hit.content, hit.frame).second) group.typical.push_back(std::move(hit));
  }
  group.folder = usual_folder(group.items);
  return group;
}

}  // namespace

std::vector<Group> find_groups(Collection& collection, const Filter& filter,
                               std::optional<int> count, const Monitor& monitor) {
  if (count && (*count < 1 || std::cmp_greater(*count, sorting::kMostGroups))) {
    throw UsageError(About("k"), "{} is not from 1 to {}", *count, sorting::kMostGroups);
  }
  const Snapshot snapshot = take_snapshot(collection, Level::frames, monitor);
  StoredItems items(snapshot);
  const Selection selection = rows_passing(collection, filter, items);
  const PictureVectors vectors = vectors_for(snapshot, selection, monitor);
  std::vector<RowId> rows = vectors.rows();
  std::erase_if(rows, [&](RowId row) { return !selection.allows(row); });

  const auto read = [&](const sorting::Rows& some) { return vectors.read(select(rows, some)); };
  std::vector<Group> groups;
  for (const auto& members :
       sorting::group(rows.size(), read, count, collection.threads(), monitor)) {
    monitor.check();
    groups.push_back(group_of(select(rows, members), items));
  }
  return groups;
}

void write_sheet(Collection& collection, std::span<const Group> groups,
                 const std::filesystem::path& path, const Monitor& monitor) {
  std::vector<SheetCell> cards;
  for (const Group& group : groups) {
    const Session session = collection.read();
    SheetCell card{
        fmt::format("{}. {}", cards.size() + 1, count_of(group.items.size(), "picture"))};
    if (!group.folder.empty()) {
      card.caption += "\nmost in " + as_printable(group.folder.filename().native());
    }
    for (const Hit& hit : group.typical) {
      card.parts.push_back(
          {.thumbnail = catalog::read_thumbnail(session.database(), hit.content, hit.frame),
           .item = hit.address});
    }
    cards.push_back(std::move(card));
  }
  draw_sheet(collection, std::move(cards), path, monitor);
}

}  // namespace quadrat
