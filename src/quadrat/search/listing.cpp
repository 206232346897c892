#include "quadrat/search/listing.h"

#include <algorithm>
#include <ranges>

#include "quadrat/search/selection.h"

namespace quadrat {
namespace {

using FileIds = std::vector<catalog::FileId>;

struct LatestOrder {
  std::mutex mutex;
  std::pair<std::int64_t, Order> key{-1, {}};
  FileIds files;
};

FileIds files_in_order(Collection& collection, catalog::Database& database, Order order) {
  constexpr const char* kColumns[] = {"date DESC, path", "date, path", "path"};
  auto& latest = collection.cache<LatestOrder>();
  const std::pair key(revision_of(database), order);
  const std::scoped_lock lock(latest.mutex);
  if (latest.key != key) {
    catalog::Rows rows =
        database.query(fmt::format("SELECT id FROM files WHERE companion_of IS NULL ORDER BY {}",
                                   kColumns[static_cast<int>(order)]));
    FileIds files;
    while (rows.next()) files.push_back(rows.integer(0));
    latest.files = std::move(files);
    latest.key = key;
  }
  return latest.files;
}

Listing::Entry entry_of(catalog::Database& database, const catalog::File& file) {
  return {file, catalog::read_content(database, file.content).info};
}

}  // namespace

Listing list_files(Collection& collection, const ListOptions& options) {
  if (options.offset < 0 || options.limit < 0) {
    throw UsageError("neither offset nor limit can be negative");
  }
  if (!collection.exists()) return {};
  const Session session = collection.read();
  catalog::Database& database = session.database();
  FileIds files = files_in_order(collection, database, options.order);
  if (const auto passing = files_passing(database, options.filter)) {
    std::erase_if(files, [&](auto file) { return !std::ranges::binary_search(*passing, file); });
  }
  Listing listing{.total = files.size()};
  for (const auto id : files | std::views::drop(options.offset) | std::views::take(options.limit)) {
    listing.entries.push_back(entry_of(database, catalog::find_file(database, id).value()));
  }
  return listing;
}

Listing list_named_files(Collection& collection, std::span<const Address> items) {
  collection.require_exists();
  const Session session = collection.read();
  Listing listing{.total = items.size()};
  for (const Address& item : items) {
    const auto file = catalog::find_file(session.database(), item.path.string());
    if (!file) throw Error("{}: is not in the collection", item.path.string());
    listing.entries.push_back(entry_of(session.database(), *file));
  }
  return listing;
}

std::int64_t revision_of(catalog::Database& database) {
  return database.integer(
      "SELECT sum(seq) FROM sqlite_sequence WHERE name IN ('files', 'removals')");
}

}  // namespace quadrat
