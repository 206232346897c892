#include "storage/catalog/outputs.h"
#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
CREATE TABLE IF NOT EXISTS settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS roots (
  path TEXT PRIMARY KEY,
  is_named INTEGER NOT NULL,  -- by the user; else it is a mount point below such a root
  is_unfinished INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS unfinished_roots ON roots (path) WHERE is_unfinished;

CREATE TABLE IF NOT EXISTS contents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  resave_of INTEGER,  -- the id that the picture had before its metadata was first edited
  kind TEXT NOT NULL,
  west REAL, south REAL, east REAL, north REAL, ground_size REAL,
  frames INTEGER NOT NULL,
  tiles INTEGER NOT NULL,
  info BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS resaved_contents ON contents (resave_of) WHERE resave_of IS NOT NULL;
CREATE INDEX IF NOT EXISTS contents_by_ground_size ON contents (ground_size) WHERE ground_size IS NOT NULL;

-- What a search depends on is never updated in place: the row is deleted and gets a new id.
-- The search index therefore needs only the ids that came and went since it was built.
CREATE TABLE IF NOT EXISTS files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  size INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  change INTEGER NOT NULL,
  date INTEGER NOT NULL,
  content INTEGER NOT NULL REFERENCES contents,
  companion_of TEXT);
CREATE INDEX IF NOT EXISTS files_by_content ON files (content);
CREATE TABLE IF NOT EXISTS removals (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL);
CREATE TRIGGER IF NOT EXISTS note_removal AFTER DELETE ON files BEGIN
  INSERT INTO removals (file) VALUES (old.id);
END;

CREATE TABLE IF NOT EXISTS skipped (path TEXT PRIMARY KEY, reason TEXT NOT NULL, attempt TEXT NOT NULL);

-- Files that `index` no longer takes, although they are still there. Their analyses stay a while.
CREATE TABLE IF NOT EXISTS set_aside (
  path TEXT PRIMARY KEY,
  content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
  since INTEGER NOT NULL);
CREATE INDEX IF NOT EXISTS set_aside_by_content ON set_aside (content);

CREATE TABLE IF NOT EXISTS frames (
  content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
  frame INTEGER NOT NULL,
  time REAL NOT NULL, start REAL NOT NULL, end REAL NOT NULL,
  PRIMARY KEY (content, frame)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS thumbnails (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, jpeg BLOB NOT NULL,
  PRIMARY KEY (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);

-- By a hash of the path, which may hold the name of a file that has since been forgotten.
CREATE TABLE IF NOT EXISTS outputs (path_hash INTEGER PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE IF NOT EXISTS segments (
  name TEXT PRIMARY KEY,
  level TEXT NOT NULL,
  layout TEXT NOT NULL,
  last_file INTEGER NOT NULL,
  last_removal INTEGER NOT NULL,
  hash TEXT NOT NULL,
  stamp TEXT NOT NULL);
)sql";

constexpr const char* kFromFormat1 = R"sql(
INSERT INTO roots SELECT path, 1, EXISTS (SELECT 1 FROM settings WHERE name = 'unfinished')
  FROM v1_roots;
DELETE FROM settings WHERE name = 'unfinished';
INSERT INTO contents
  SELECT id, hash, NULL, kind, west, south, east, north, ground_size, frames, tiles, info
  FROM v1_contents;
INSERT INTO files SELECT id, path, size, modified, 0, date, content, companion_of FROM v1_files;

-- Segments of tiles that were known to be in order said so at the end of their layout.
DELETE FROM segments WHERE level = 'tiles' AND layout NOT LIKE '%' || char(10) || 'ordered';
UPDATE segments SET layout = substr(layout, 1, length(layout) - 8) WHERE level = 'tiles';
)sql";

void fill(Database& database) {
  database.execute_script(kFromFormat1);
  for (Rows rows = database.query("SELECT path, hash FROM v1_outputs"); rows.next();) {
    write_output_hashes(database, rows.text(0), rows.text(1));
  }
}

}  // namespace

TableGroup file_tables() { return {kDefinitions, {"roots", "contents", "files", "outputs"}, fill}; }

}  // namespace quadrat::catalog
