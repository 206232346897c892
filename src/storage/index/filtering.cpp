#include "storage/index/filtering.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/files.h"
#include "base/text.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace {

struct LatestFilter {
  std::mutex mutex;
  std::int64_t revision = -1;
  Filter filter;
  std::shared_ptr<const FileIds> files;
};

struct Statement {
  std::string sql;
  std::vector<catalog::Value>
      values;  // the first is left for each folder in turn, if there are any
};

// Selects the id, the path and, for a box, the bounds.
Statement statement_of(const Filter& filter) {
  std::vector<std::string> conditions{"1"};
  std::vector<catalog::Value> values;
  if (!filter.under.empty()) {
    conditions.push_back(catalog::under_condition("path", 1));
    values.emplace_back(std::nullopt);  // SQLite limits a condition's length
  }
  const auto require = [&](std::string_view comparison, const catalog::Value& value) {
    values.push_back(value);
    conditions.push_back(fmt::format("{} ?{}", comparison, values.size()));
  };
  if (filter.after) require("date >=", *filter.after);
  if (filter.before) require("date <", *filter.before);
  if (filter.newer_than) require("content >", *filter.newer_than);
  if (filter.bbox) require("north >=", filter.bbox->south);
  if (filter.kind) {
    // One pass over the contents, where a join would look each one up.
    conditions.push_back(fmt::format("content {} (SELECT id FROM contents WHERE kind = 'video')",
                                     *filter.kind == Kind::video ? "IN" : "NOT IN"));
  }
  const char* rest =
      filter.bbox ? ", west, south, east, north FROM files JOIN contents ON contents.id = content"
                  : " FROM files";
  return {fmt::format("SELECT files.id, path{} WHERE {}", rest, fmt::join(conditions, " AND ")),
          std::move(values)};
}

FileIds select_files(catalog::Database& database, const Filter& filter) {
  Statement statement = statement_of(filter);
  const std::string name = fold_case(filter.name);
  const auto passes = [&](const catalog::Rows& row) {
    return (name.empty() || fold_case(row.text(1)).find(name) != std::string::npos) &&
           (!filter.bbox ||
            intersects(*filter.bbox, {row.real(2), row.real(3), row.real(4), row.real(5)}));
  };
  FileIds files;
  const auto collect = [&] {
    for (catalog::Rows rows = database.query(statement.sql, statement.values); rows.next();) {
      if (passes(rows)) files.push_back(rows.integer(0));
    }
  };
  if (filter.under.empty()) collect();
  for (const auto& folder : filter.under) {
    statement.values.front() = folder;
    collect();
  }
  std::ranges::sort(files);
  files.erase(std::ranges::unique(files).begin(), files.end());
  return files;
}

}  // namespace

std::shared_ptr<const FileIds> files_passing(Collection& collection, catalog::Database& database,
                                             const Filter& filter) {
  if (filter == Filter{}) return nullptr;
  Filter absolute = filter;
  for (auto& folder : absolute.under) folder = absolute_path(folder);
  const std::int64_t revision = revision_of(database);

  auto& latest = collection.cache<LatestFilter>();
  std::unique_lock lock(latest.mutex);
  if (latest.revision == revision && latest.filter == absolute) return latest.files;
  lock.unlock();
  auto files = std::make_shared<const FileIds>(select_files(database, absolute));
  lock.lock();
  latest.revision = revision;
  latest.filter = std::move(absolute);
  return latest.files = std::move(files);
}

std::int64_t revision_of(catalog::Database& database) {
  return database.integer(
      "SELECT sum(seq) FROM sqlite_sequence WHERE name IN ('files', 'removals')");
}

}  // namespace quadrat
