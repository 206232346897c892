#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
-- A mark names its content by hash and carries its vectors, so it outlives the file.
CREATE TABLE IF NOT EXISTS marks (
  id INTEGER PRIMARY KEY,
  owner TEXT NOT NULL,  -- 'search' or 'class'
  name TEXT NOT NULL,   -- of that search or class
  hash TEXT NOT NULL,
  path TEXT NOT NULL,   -- where the content was last seen
  time REAL, end REAL, x INTEGER, y INTEGER, width INTEGER, height INTEGER,
  relevance REAL NOT NULL,
  vectors BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS marks_by_owner ON marks (owner, name);
CREATE INDEX IF NOT EXISTS marks_by_hash ON marks (hash);
CREATE INDEX IF NOT EXISTS marks_by_path ON marks (path);
CREATE TABLE IF NOT EXISTS classes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, colour INTEGER NOT NULL);

CREATE TABLE IF NOT EXISTS labellers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  created INTEGER NOT NULL,
  used INTEGER NOT NULL,  -- the greatest is the current labeller
  UNIQUE (name, version));

CREATE TABLE IF NOT EXISTS labeller_files (
  id INTEGER PRIMARY KEY REFERENCES labellers ON DELETE CASCADE, file BLOB NOT NULL);

-- Each tile's three best labels, by whichever labeller was current when they were last needed.
CREATE TABLE IF NOT EXISTS layouts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  content INTEGER NOT NULL, frame INTEGER NOT NULL,
  labeller INTEGER NOT NULL REFERENCES labellers ON DELETE CASCADE,
  columns INTEGER NOT NULL, rows INTEGER NOT NULL, labels BLOB NOT NULL, probabilities BLOB NOT NULL,
  UNIQUE (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE INDEX IF NOT EXISTS layouts_by_labeller ON layouts (labeller, content);
)sql";

}  // namespace

TableGroup taught_tables() { return {kDefinitions}; }

}  // namespace quadrat::catalog
