#include "quadrat/search/listing.h"

#include <algorithm>
#include <ranges>

#include "operations/browse/presence.h"
#include "storage/catalog/selecting.h"
#include "storage/index/filtering.h"

namespace quadrat {
namespace {

struct LatestOrder {
  std::mutex mutex;
  std::pair<std::int64_t, Order> key{-1, {}};
  FileIds files;
};

// SQLite has the paths in order already, and would sort by date more slowly.
FileIds read_in_order(catalog::Database& database, Order order) {
  std::vector<catalog::FileKey> files = catalog::searchable_files(database);
  if (order != Order::path) {
    std::ranges::stable_sort(files, [&](const auto& a, const auto& b) {
      return order == Order::newest ? a.date > b.date : a.date < b.date;
    });
  }
  const auto ids = std::views::transform(files, &catalog::FileKey::id);
  return {ids.begin(), ids.end()};
}

FileIds files_in_order(Collection& collection, catalog::Database& database, Order order) {
  auto& latest = collection.cache<LatestOrder>();
  const std::pair key(revision_of(database), order);
  const std::scoped_lock lock(latest.mutex);
  if (latest.key != key) {
    latest.files = read_in_order(database, order);
    latest.key = key;
  }
  return latest.files;
}

Listing::Entry entry_of(catalog::FileId file, catalog::Database& database, Presences& presences) {
  auto [path, bytes, date, content, hash, info] = catalog::read_particulars(database, file);
  const Presence presence = presences.of(path);
  return {{std::move(path), bytes, date, content, std::move(hash), presence}, std::move(info)};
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
  if (const auto passing = files_passing(collection, database, options.filter)) {
    std::erase_if(files, [&](auto file) { return !std::ranges::binary_search(*passing, file); });
  }
  Listing listing{.total = files.size()};
  Presences presences(database);
  for (const auto id : files | std::views::drop(options.offset) | std::views::take(options.limit)) {
    listing.entries.push_back(entry_of(id, database, presences));
  }
  return listing;
}

Listing list_named_files(Collection& collection, std::span<const Address> items) {
  collection.require_exists();
  const Session session = collection.read();
  Listing listing{.total = items.size()};
  Presences presences(session.database());
  for (const Address& item : items) {
    const auto file = catalog::find_file(session.database(), item.path.string());
    if (!file) throw Error(About(item.path), "is not in the collection");
    listing.entries.push_back(entry_of(file->id, session.database(), presences));
  }
  return listing;
}

}  // namespace quadrat
