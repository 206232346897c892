#include "storage/catalog/files.h"

#include <fmt/format.h>

namespace quadrat::catalog {
namespace {

std::vector<File> select_files(Database& database, std::string_view condition,
                               const std::vector<Value>& values) {
  Rows rows = database.query(
      fmt::format("SELECT id, path, size, modified, change, date, content, companion_of FROM files "
                  "WHERE {} ORDER BY path",
                  condition),
      values);
  std::vector<File> files;
  while (rows.next()) {
    files.push_back({.id = rows.integer(0),
                     .path = rows.text(1),
                     .stamp = {rows.integer(2), rows.integer(3), rows.integer(4)},
                     .date = rows.integer(5),
                     .content = rows.integer(6),
                     .companion_of = rows.is_null(7) ? std::nullopt : std::optional(rows.text(7))});
  }
  return files;
}

std::vector<std::string> select_roots(Database& database, const char* condition) {
  std::vector<std::string> roots;
  Rows rows =
      database.query(fmt::format("SELECT path FROM roots WHERE {} ORDER BY path", condition));
  while (rows.next()) roots.push_back(rows.text(0));
  return roots;
}

std::optional<File> first_of(std::vector<File> files) {
  return files.empty() ? std::nullopt : std::optional(std::move(files.front()));
}

}  // namespace

std::string under_condition(std::string_view column, int parameter) {
  // '0' follows '/', so the range holds exactly the paths that go on with a slash.
  return fmt::format(
      "({0} = ?{1} OR ({0} > rtrim(?{1}, '/') || '/' AND {0} < rtrim(?{1}, '/') || '0'))", column,
      parameter);
}

std::optional<File> find_file(Database& database, const std::string& path) {
  return first_of(select_files(database, "path = ?", {path}));
}

std::optional<File> find_file(Database& database, FileId id) {
  return first_of(select_files(database, "files.id = ?", {id}));
}

std::vector<File> files_under(Database& database, const std::string& path) {
  return select_files(database, under_condition("path", 1), {path});
}

std::vector<File> files_with_stem(Database& database, const std::string& stem) {
  // '/' follows '.'.
  auto files = select_files(database, "path > ?1 || '.' AND path < ?1 || '/'", {stem});
  std::erase_if(files, [&](const File& file) {
    return file.path.find_first_of("./", stem.size() + 1) != std::string::npos;
  });
  return files;
}

std::vector<File> files_with_content(Database& database, ContentId content) {
  return select_files(database, "content = ?", {content});
}

std::vector<File> files_between(Database& database, FileId after, FileId last) {
  return select_files(database, "files.id > ? AND files.id <= ?", {after, last});
}

std::vector<File> files_wanting(Database& database, const std::string& path,
                                const Analysis& wanted) {
  return select_files(
      database,
      under_condition("path", 1) +
          " AND NOT EXISTS (SELECT 1 FROM analyses WHERE analyses.content = files.content AND "
          "name = ?2 AND extractor = ?3 AND bands IN ('', ?4) AND "
          "(state = 'done' OR (state = 'failed' AND attempt = ?5)))",
      {path, wanted.name, wanted.extractor, wanted.bands, wanted.attempt});
}

void write_file(Database& database, const File& file) {
  remove_file(database, file.path);
  database.execute("DELETE FROM set_aside WHERE path = ?", {file.path});
  database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
                   {file.path, file.stamp.size, file.stamp.modified, file.stamp.change, file.date,
                    file.content, file.companion_of});
}

void remove_file(Database& database, const std::string& path) {
  database.execute("DELETE FROM files WHERE path = ?", {path});
}

void restamp_file(Database& database, FileId id, const Stamp& stamp) {
  database.execute("UPDATE files SET change = ? WHERE id = ?", {stamp.change, id});
}

void renew_files(Database& database, ContentId content) {
  for (const File& file : files_with_content(database, content)) write_file(database, file);
}

void set_file_aside(Database& database, const File& file, std::int64_t now) {
  remove_file(database, file.path);
  database.execute("REPLACE INTO set_aside VALUES (?, ?, ?)", {file.path, file.content, now});
}

bool expire_set_aside(Database& database, std::int64_t before) {
  database.execute("DELETE FROM set_aside WHERE since < ?", {before});
  return database.integer("SELECT changes()") > 0;
}

FileId last_file(Database& database) {
  return database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'files'");
}

std::int64_t last_removal(Database& database) {
  return database.integer("SELECT seq FROM sqlite_sequence WHERE name = 'removals'");
}

FileCounts count_files(Database& database, FileId after) {
  Rows totals = database.query(
      "SELECT count(*), total(kind = 'video'), total(frames * (companion_of IS NULL)), "
      "total(tiles * (companion_of IS NULL)) FROM files JOIN contents ON contents.id = content "
      "WHERE files.id > ?",
      {after});
  totals.next();
  const auto count = [&](int column) { return static_cast<std::size_t>(totals.integer(column)); };
  return {count(0), count(1), count(2), count(3)};
}

std::vector<std::string> read_roots(Database& database) { return select_roots(database, "true"); }

std::vector<std::string> read_named_roots(Database& database) {
  return select_roots(database, "is_named");
}

void add_root(Database& database, const std::string& path, bool is_named) {
  database.execute(
      "INSERT INTO roots VALUES (?1, ?2, 0) ON CONFLICT DO UPDATE SET is_named = 1 WHERE ?2 > "
      "is_named",
      {path, is_named});
}

void remove_root(Database& database, const std::string& path) {
  database.execute("DELETE FROM roots WHERE path = ?", {path});
}

bool is_unfinished(Database& database) {
  return database.integer("SELECT 1 FROM roots WHERE is_unfinished") != 0;
}

std::vector<std::string> read_unfinished_roots(Database& database) {
  return select_roots(database, "is_unfinished");
}

void set_unfinished(Database& database, const std::string& root, bool unfinished) {
  database.execute("UPDATE roots SET is_unfinished = ? WHERE path = ?", {unfinished, root});
}

std::vector<SkippedFile> skipped_under(Database& database, const std::string& path) {
  std::vector<SkippedFile> files;
  Rows rows = database.query("SELECT path, reason, attempt FROM skipped WHERE " +
                                 under_condition("path", 1) + " ORDER BY path",
                             {path});
  while (rows.next()) files.push_back({rows.text(0), rows.text(1), rows.text(2)});
  return files;
}

std::vector<SkippedFile> files_with_faults(Database& database) {
  std::vector<SkippedFile> files;
  Rows rows = database.query(
      "SELECT path, reason FROM skipped WHERE reason != '' UNION ALL "
      "SELECT path, 'is indexed without its ' || group_concat(name, ' and ') || ': ' || cause "
      "FROM analyses INDEXED BY failed_analyses CROSS JOIN files USING (content) "
      "WHERE state = 'failed' GROUP BY path ORDER BY 1");
  while (rows.next()) files.push_back({rows.text(0), rows.text(1)});
  return files;
}

std::size_t count_unreadable_files(Database& database) {
  return database.integer(
      "SELECT count(*) FROM skipped CROSS JOIN files USING (path) WHERE reason != '' AND "
      "attempt != '' AND companion_of IS NULL");
}

void write_skipped(Database& database, const SkippedFile& file) {
  database.execute("REPLACE INTO skipped VALUES (?, ?, ?)", {file.path, file.reason, file.attempt});
}

void remove_skipped(Database& database, const std::string& path) {
  database.execute("DELETE FROM skipped WHERE path = ?", {path});
}

}  // namespace quadrat::catalog
