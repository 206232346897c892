#include "storage/catalog/files.h"

#include <fmt/format.h>

namespace quadrat::catalog {
namespace {

std::vector<File> select_files(Database& database, std::string_view condition,
                               const std::vector<Value>& values) {
  Rows rows = database.query(
      fmt::format("SELECT files.id, path, size, modified, date, content, companion_of, extractors, "
                  "band_settings, {} FROM files JOIN contents ON contents.id = content "
                  "WHERE {} ORDER BY path",
                  lacks_moments_condition(), condition),
      values);
  const auto optional_text = [&](int column) {
    return rows.is_null(column) ? std::nullopt : std::optional(rows.text(column));
  };
  std::vector<File> files;
  while (rows.next()) {
    files.push_back({.id = rows.integer(0),
                     .path = rows.text(1),
                     .stamp = {rows.integer(2), rows.integer(3)},
                     .date = rows.integer(4),
                     .content = rows.integer(5),
                     .companion_of = optional_text(6),
                     .recipe = {rows.text(7), optional_text(8), rows.integer(9) != 0}});
  }
  return files;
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

void write_file(Database& database, const File& file) {
  remove_file(database, file.path);
  database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)",
                   {file.path, file.stamp.size, file.stamp.modified, file.date, file.content,
                    file.companion_of});
}

void remove_file(Database& database, const std::string& path) {
  database.execute("DELETE FROM files WHERE path = ?", {path});
}

std::vector<std::string> read_roots(Database& database) {
  std::vector<std::string> roots;
  Rows rows = database.query("SELECT path FROM roots ORDER BY path");
  while (rows.next()) roots.push_back(rows.text(0));
  return roots;
}

void add_root(Database& database, const std::string& path) {
  database.execute("INSERT OR IGNORE INTO roots VALUES (?)", {path});
}

void remove_root(Database& database, const std::string& path) {
  database.execute("DELETE FROM roots WHERE path = ?", {path});
}

std::vector<SkippedFile> skipped_under(Database& database, const std::string& path) {
  std::vector<SkippedFile> files;
  Rows rows = database.query("SELECT path, reason, attempt FROM skipped WHERE " +
                                 under_condition("path", 1) + " ORDER BY path",
                             {path});
  while (rows.next()) files.push_back({rows.text(0), rows.text(1), rows.text(2)});
  return files;
}

void write_skipped(Database& database, const SkippedFile& file) {
  database.execute("REPLACE INTO skipped VALUES (?, ?, ?)", {file.path, file.reason, file.attempt});
}

void remove_skipped(Database& database, const std::string& path) {
  database.execute("DELETE FROM skipped WHERE path = ?", {path});
}

}  // namespace quadrat::catalog
