#include "quadrat/catalog/schema.h"

#include "quadrat/base/error.h"

namespace quadrat::catalog {
namespace {

constexpr std::int64_t kApplicationId = 0x51445254;  // "QDRT"

constexpr const char* kTables = R"sql(
CREATE TABLE settings (name TEXT PRIMARY KEY, value BLOB NOT NULL);
CREATE TABLE roots (path TEXT PRIMARY KEY);

CREATE TABLE contents (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  extractors TEXT NOT NULL,  -- the ids of those that described it, one a line
  band_settings TEXT,        -- for measurements, the bands and range that it was read with
  kind TEXT NOT NULL,
  west REAL, south REAL, east REAL, north REAL, ground_size REAL,
  frames INTEGER NOT NULL,
  tiles INTEGER NOT NULL,
  info BLOB NOT NULL);
CREATE INDEX contents_by_ground_size ON contents (ground_size) WHERE ground_size IS NOT NULL;

-- What a search depends on is never updated in place: the row is deleted and gets a new id.
-- The search index therefore needs only the ids that came and went since it was built.
CREATE TABLE files (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  path TEXT NOT NULL UNIQUE,
  size INTEGER NOT NULL,
  modified INTEGER NOT NULL,
  date INTEGER NOT NULL,
  content INTEGER NOT NULL REFERENCES contents,
  companion_of TEXT);
CREATE INDEX files_by_content ON files (content);
CREATE TABLE removals (id INTEGER PRIMARY KEY AUTOINCREMENT, file INTEGER NOT NULL);
CREATE TRIGGER note_removal AFTER DELETE ON files BEGIN
  INSERT INTO removals (file) VALUES (old.id);
END;

CREATE TABLE skipped (path TEXT PRIMARY KEY, reason TEXT NOT NULL, attempt TEXT NOT NULL);

CREATE TABLE frames (
  content INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
  frame INTEGER NOT NULL,
  time REAL NOT NULL, start REAL NOT NULL, end REAL NOT NULL,
  PRIMARY KEY (content, frame)) WITHOUT ROWID;
CREATE TABLE thumbnails (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, jpeg BLOB NOT NULL,
  PRIMARY KEY (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE vectors (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL, vector BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE TABLE tiles (
  content INTEGER NOT NULL, frame INTEGER NOT NULL, extractor TEXT NOT NULL,
  first_cell INTEGER NOT NULL, cells BLOB NOT NULL, vectors BLOB NOT NULL,
  PRIMARY KEY (content, frame, extractor, first_cell),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);

-- A mark names its content by hash and carries its vectors, so it outlives the file.
CREATE TABLE marks (
  id INTEGER PRIMARY KEY,
  owner TEXT NOT NULL,  -- 'search' or 'class'
  name TEXT NOT NULL,   -- of that search or class
  hash TEXT NOT NULL,
  path TEXT NOT NULL,   -- where the content was last seen
  time REAL, end REAL, x INTEGER, y INTEGER, width INTEGER, height INTEGER,
  relevance REAL NOT NULL,
  vectors BLOB NOT NULL);
CREATE INDEX marks_by_owner ON marks (owner, name);
CREATE INDEX marks_by_hash ON marks (hash);
CREATE INDEX marks_by_path ON marks (path);
CREATE TABLE searches (name TEXT PRIMARY KEY, query BLOB NOT NULL, last_content INTEGER NOT NULL);

CREATE TABLE classes (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, colour INTEGER NOT NULL);

CREATE TABLE labellers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  created INTEGER NOT NULL,
  used INTEGER NOT NULL,  -- the greatest is the current labeller
  UNIQUE (name, version));

CREATE TABLE labeller_files (
  id INTEGER PRIMARY KEY REFERENCES labellers ON DELETE CASCADE, file BLOB NOT NULL);

-- Each tile's three best labels, by whichever labeller was current when they were last needed.
CREATE TABLE layouts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  content INTEGER NOT NULL, frame INTEGER NOT NULL,
  labeller INTEGER NOT NULL REFERENCES labellers ON DELETE CASCADE,
  columns INTEGER NOT NULL, rows INTEGER NOT NULL, labels BLOB NOT NULL, probabilities BLOB NOT NULL,
  UNIQUE (content, frame),
  FOREIGN KEY (content, frame) REFERENCES frames ON DELETE CASCADE);
CREATE INDEX layouts_by_labeller ON layouts (labeller, content);

CREATE TABLE outputs (path TEXT PRIMARY KEY, hash TEXT NOT NULL);

CREATE TABLE segments (
  name TEXT PRIMARY KEY,
  level TEXT NOT NULL,
  layout TEXT NOT NULL,
  last_file INTEGER NOT NULL,
  last_removal INTEGER NOT NULL,
  hash TEXT NOT NULL,
  stamp TEXT NOT NULL);
)sql";

constexpr const char* kConnectionSettings = R"sql(
PRAGMA foreign_keys = ON;
PRAGMA synchronous = FULL;
PRAGMA fullfsync = ON;                 -- on macOS, fsync stops at the drive's cache
PRAGMA secure_delete = ON;             -- a forgotten thumbnail must not linger in free pages
PRAGMA cell_size_check = ON;           -- notices a damaged page on reading it
PRAGMA trusted_schema = OFF;           -- a collection may come from someone else
PRAGMA journal_size_limit = 67108864;  -- or the log stays as large as it ever was
)sql";

bool is_blank(Database& database) {
  return database.integer("SELECT count(*) FROM sqlite_schema") == 0;
}

void create_tables(Database& database) {
  database.execute("PRAGMA journal_mode = WAL");
  Transaction transaction(database, Transaction::Mode::write);
  if (!is_blank(database)) return;  // another process was quicker
  database.execute_script(kTables);
  database.execute_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      kApplicationId, kFormatVersion));
  transaction.commit();
}

}  // namespace

std::unique_ptr<Database> open(const std::filesystem::path& path) {
  auto database = std::make_unique<Database>(path);
  if (is_blank(*database)) create_tables(*database);
  if (database->integer("PRAGMA application_id") != kApplicationId) {
    throw Error("{}: is not a quadrat catalogue", path.string());
  }
  if (const auto version = database->integer("PRAGMA user_version"); version != kFormatVersion) {
    throw Error("{}: has format {}, but this quadrat reads format {}; upgrade quadrat",
                path.string(), version, kFormatVersion);
  }
  database->execute_script(kConnectionSettings);
  return database;
}

}  // namespace quadrat::catalog
