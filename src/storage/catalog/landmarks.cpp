#include "storage/catalog/landmarks.h"

namespace quadrat::catalog {

void write_landmarks(Database& database, ContentId content, int frame, const std::string& extractor,
                     const Bytes& survey) {
  database.execute("INSERT INTO landmarks VALUES (?, ?, ?, ?)",
                   {content, frame, extractor, Blob(survey)});
}

Bytes read_landmarks(Database& database, ContentId content, int frame) {
  Rows rows = database.query("SELECT survey FROM landmarks WHERE content = ? AND frame = ?",
                             {content, frame});
  return rows.next() ? rows.array<std::uint8_t>(0) : Bytes{};
}

std::vector<int> frames_with_landmarks(Database& database, ContentId content) {
  std::vector<int> frames;
  Rows rows =
      database.query("SELECT frame FROM landmarks WHERE content = ? ORDER BY frame", {content});
  while (rows.next()) frames.push_back(static_cast<int>(rows.integer(0)));
  return frames;
}

void copy_landmarks(Database& from, ContentId content, Database& to, ContentId copy) {
  Rows rows =
      from.query("SELECT frame, extractor, survey FROM landmarks WHERE content = ?", {content});
  while (rows.next()) {
    write_landmarks(to, copy, static_cast<int>(rows.integer(0)), rows.text(1),
                    rows.array<std::uint8_t>(2));
  }
}

std::vector<FileId> files_lacking(Database& database, const Analysis& wanted) {
  Rows rows = database.query(
      "SELECT id FROM files WHERE NOT EXISTS (SELECT 1 FROM analyses WHERE "
      "analyses.content = files.content AND name = ? AND extractor = ? AND bands IN ('', ?) AND "
      "state IN ('done', 'stale'))",
      {wanted.name, wanted.extractor, wanted.bands});
  std::vector<FileId> files;
  while (rows.next()) files.push_back(rows.integer(0));
  return files;
}

}  // namespace quadrat::catalog
