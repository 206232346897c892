#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS roots (path TEXT PRIMARY KEY);

CREATE TABLE IF NOT EXISTS contents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  extractors TEXT NOT NULL,  -- the ids of those that described it, one a line
  band_settings TEXT,        -- for measurements, the bands and range that it was read with
  kind TEXT NOT NULL,
  west REAL, south REAL, east REAL, north REAL, ground_size REAL,
  frames INTEGER NOT NULL,
  tiles INTEGER NOT NULL,
  info BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS contents_by_ground_size ON contents (ground_size) WHERE ground_size IS NOT NULL;

-- What a search depends on is never updated in place: the row is deleted and gets a new id.
-- The search index therefore needs only the ids that came and went since it was built.
CREATE TABLE IF NOT EXISTS files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  size INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  date INTEGER NOT NULL,
  content INTEGER NOT NULL REFERENCES contents,
  companion_of TEXT);
CREATE INDEX IF NOT EXISTS files_by_content ON files (content);
CREATE TABLE IF NOT EXISTS removals (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL);
CREATE TRIGGER IF NOT EXISTS note_removal AFTER DELETE ON files BEGIN
  INSERT INTO removals (file) VALUES (old.id);
END;

CREATE TABLE IF NOT EXISTS skipped (path TEXT PRIMARY KEY, reason TEXT NOT NULL, attempt TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS frames (
  content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
  frame INTEGER NOT NULL,
  time REAL NOT NULL, start REAL NOT NULL, end REAL NOT NULL,
  PRIMARY KEY (content, frame)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS thumbnails (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, jpeg BLOB NOT NULL,
  PRIMARY KEY (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS vectors (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL, vector BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE IF NOT EXISTS tiles (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL,
  first_cell INTEGER NOT NULL, cells BLOB NOT NULL, vectors BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor, first_cell),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);

CREATE TABLE IF NOT EXISTS outputs (path TEXT PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS segments (
  name TEXT PRIMARY KEY,
  level TEXT NOT NULL,
  layout TEXT NOT NULL,
  last_file INTEGER NOT NULL,
  last_removal INTEGER NOT NULL,
  hash TEXT NOT NULL,
  stamp TEXT NOT NULL);
)sql";

}  // namespace

TableGroup file_tables() { return {kDefinitions}; }

}  // namespace quadrat::catalog
