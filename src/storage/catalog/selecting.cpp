#include "storage/catalog/selecting.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"
#include "quadrat/base/error.h"
#include "records/json.h"

namespace quadrat::catalog {
namespace {

struct Statement {
  std::string sql;
  std::vector<Value> values;  // the first is left for each folder in turn, if there are any
};

// Selects the id, the path and, for a box, the bounds.
Statement statement_of(const Filter& filter) {
  std::vector<std::string> conditions{"1"};
  std::vector<Value> values;
  if (!filter.under.empty()) {
    conditions.push_back(under_condition("path", 1));
    values.emplace_back(std::nullopt);  // SQLite limits a condition's length
  }
  const auto require = [&](std::string_view comparison, const Value& value) {
    values.push_back(value);
    conditions.push_back(fmt::format("{} ?{}", comparison, values.size()));
  };
  if (filter.after) require("date >=", *filter.after);
  if (filter.before) require("date <", *filter.before);
  if (filter.newer_than) {
    require("content >", *filter.newer_than);
    conditions.push_back(fmt::format(
        "content NOT IN (SELECT id FROM contents WHERE resave_of <= ?{})", values.size()));
  }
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

}  // namespace

std::vector<FileId> select_files(Database& database, const Filter& filter) {
  Statement statement = statement_of(filter);
  const std::string name = fold_case(filter.name);
  const auto passes = [&](const Rows& row) {
    return (name.empty() || fold_case(row.text(1)).find(name) != std::string::npos) &&
           (!filter.bbox ||
            intersects(*filter.bbox, {row.real(2), row.real(3), row.real(4), row.real(5)}));
  };
  std::vector<FileId> files;
  const auto collect = [&] {
    for (Rows rows = database.query(statement.sql, statement.values); rows.next();) {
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

std::vector<FileId> files_with_ground_size_outside(Database& database, double finest,
                                                   double coarsest) {
  Rows rows = database.query(
      "SELECT files.id FROM contents CROSS JOIN files ON content = contents.id "
      "WHERE (ground_size < ? OR ground_size > ?) AND tiles > 0",
      {finest, coarsest});
  std::vector<FileId> files;
  while (rows.next()) files.push_back(rows.integer(0));
  return files;
}

std::vector<FileKey> searchable_files(Database& database) {
  Rows rows = database.query(
      "SELECT id, content, date FROM files WHERE companion_of IS NULL ORDER BY path");
  std::vector<FileKey> files;
  while (rows.next()) files.push_back({rows.integer(0), rows.integer(1), rows.integer(2)});
  return files;
}

void for_each_searchable_path(Database& database, const std::string& under,
                              const std::function<void(const std::string&)>& visit) {
  Rows rows = database.query(
      "SELECT path FROM files WHERE companion_of IS NULL AND " + under_condition("path", 1),
      {under});
  while (rows.next()) visit(rows.text(0));
}

bool has_files_under(Database& database, const std::string& path) {
  return database.integer("SELECT 1 FROM files WHERE " + under_condition("path", 1), {path}) != 0;
}

std::optional<std::pair<std::string, std::string>> first_and_last_path(Database& database) {
  Rows rows = database.query("SELECT (SELECT min(path) FROM files), (SELECT max(path) FROM files)");
  if (!rows.next() || rows.is_null(0)) return std::nullopt;
  return std::pair(rows.text(0), rows.text(1));
}

std::optional<std::string> path_of_picture(Database& database, FileId file) {
  Rows rows = database.query(
      "SELECT path FROM files JOIN contents ON contents.id = content "
      "WHERE files.id = ? AND kind = 'picture' AND frames = 1",
      {file});
  return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

Particulars read_particulars(Database& database, FileId file) {
  Rows rows = database.query(
      "SELECT path, size, date, content, hash, info FROM files "
      "JOIN contents ON contents.id = content WHERE files.id = ?",
      {file});
  if (!rows.next()) throw Error(About(database.path()), "has no file {}", file);
  return {rows.text(0),    rows.integer(1), rows.integer(2),
          rows.integer(3), rows.text(4),    rows.cbor(5)};
}

ContentId last_content(Database& database) {
  return database.integer("SELECT max(id) FROM contents");
}

}  // namespace quadrat::catalog
