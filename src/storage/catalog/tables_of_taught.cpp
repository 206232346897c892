#include <algorithm>
#include <limits>
#include <map>

#include "base/text.h"
#include "methods/labelling/classes.h"
#include "methods/labelling/labeller_file.h"
#include "records/json.h"
#include "storage/catalog/class_marks.h"
#include "storage/catalog/labellers.h"
#include "storage/catalog/marks.h"
#include "storage/catalog/settings.h"
#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
-- A row is never removed, so that a deleted class's code is not given to another.
CREATE TABLE IF NOT EXISTS classes (
  id INTEGER PRIMARY KEY,
  token TEXT NOT NULL,  -- random; recognises the class in a backup or another collection
  name TEXT NOT NULL,
  colour INTEGER NOT NULL,
  code INTEGER NOT NULL,
  is_numbered INTEGER NOT NULL,  -- whether the code came from the user's masks or polygons
  has_own_colour INTEGER NOT NULL,  -- whether the user chose it, so that no mask replaces it
  former_names TEXT NOT NULL,  -- one a line
  is_deleted INTEGER NOT NULL,
  last_deletion INTEGER NOT NULL DEFAULT 0,  -- the deletions of all classes are counted from 1
  marks INTEGER NOT NULL DEFAULT 0);

-- A mark is of a saved search or of a class. It names its content by hash and carries its vectors,
-- so it outlives the file.
CREATE TABLE IF NOT EXISTS marks (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  search TEXT,
  class INTEGER REFERENCES classes,
  deletion INTEGER NOT NULL DEFAULT 0,  -- of its class, by which it was set aside; else 0
  made INTEGER NOT NULL,  -- for a class's mark, ClassMark::made
  hash TEXT NOT NULL,
  path TEXT NOT NULL,  -- where the content was last seen
  page INTEGER, time REAL, end REAL, x INTEGER, y INTEGER, width INTEGER, height INTEGER,
  is_as_stored INTEGER NOT NULL,  -- see former_regions.h
  relevance REAL NOT NULL,
  band_settings TEXT NOT NULL,
  vectors BLOB NOT NULL);  -- a class's mark has its own in mark_tiles
CREATE INDEX IF NOT EXISTS marks_by_owner ON marks (search, class, deletion);
CREATE INDEX IF NOT EXISTS marks_by_age ON marks (made);
CREATE INDEX IF NOT EXISTS marks_by_hash ON marks (hash, time, x, y);
CREATE INDEX IF NOT EXISTS marks_by_path ON marks (path, time, x, y);
CREATE INDEX IF NOT EXISTS former_regions ON marks (hash) WHERE is_as_stored;
CREATE UNIQUE INDEX IF NOT EXISTS one_class_an_item ON marks (
  hash, path, coalesce(page, 1), coalesce(time, ''), coalesce(x, ''), coalesce(y, ''),
  coalesce(width, ''), coalesce(height, ''), is_as_stored, deletion) WHERE class NOT NULL;
CREATE TRIGGER IF NOT EXISTS count_mark AFTER INSERT ON marks BEGIN
  UPDATE classes SET marks = marks + 1 WHERE id = new.class;
END;
CREATE TRIGGER IF NOT EXISTS uncount_mark AFTER DELETE ON marks WHEN old.deletion = 0 BEGIN
  UPDATE classes SET marks = marks - 1 WHERE id = old.class;
END;

CREATE TABLE IF NOT EXISTS mark_tiles (
  mark INTEGER NOT NULL REFERENCES marks ON DELETE CASCADE,
  extractor TEXT NOT NULL,
  band_settings TEXT NOT NULL,
  width INTEGER NOT NULL, height INTEGER NOT NULL,  -- of the picture
  cells BLOB NOT NULL, vectors BLOB NOT NULL,
  PRIMARY KEY (mark, extractor, band_settings));

CREATE TABLE IF NOT EXISTS labellers (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  name TEXT NOT NULL,
  version INTEGER NOT NULL,
  created INTEGER NOT NULL,
  used INTEGER NOT NULL,  -- the greatest of each kind is its current labeller
  last_mark INTEGER NOT NULL,  -- it has seen no mark with a greater id
  is_of_marks INTEGER NOT NULL,  -- whether it learnt from those marks and nothing else
  kind INTEGER NOT NULL,  -- a LabellerKind
  UNIQUE (name, version));

CREATE TABLE IF NOT EXISTS labeller_files (
  id INTEGER PRIMARY KEY REFERENCES labellers ON DELETE CASCADE, file BLOB NOT NULL);

CREATE TABLE IF NOT EXISTS labeller_classes (
  labeller INTEGER NOT NULL REFERENCES labellers ON DELETE CASCADE,
  label INTEGER NOT NULL,
  class INTEGER NOT NULL REFERENCES classes,
  PRIMARY KEY (labeller, label)) WITHOUT ROWID;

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

// The classes of each labeller that is not damaged, the current one first.
std::vector<std::pair<LabellerId, std::vector<TileClass>>> labellers_classes(Database& database) {
  std::vector<std::pair<LabellerId, std::vector<TileClass>>> all;
  Rows rows = database.query(
      "SELECT id, file FROM v1_labellers JOIN labeller_files USING (id) ORDER BY used DESC");
  while (rows.next()) {
    if (!rows.is_sound(1)) continue;
    all.emplace_back(rows.integer(0), labelling::decode(rows.array<std::uint8_t>(1), "").classes);
  }
  return all;
}

// Format 1 could hold names that differed only in letter case, which become one class, and names
// that no class may have. Codes are the values in the current labeller's maps.
//
// A class that only labellers have may have been deleted or renamed, so it comes as a deleted one.
// But with no list of classes at all, the current labeller's came from masks or polygons.
std::map<std::string, ClassId> fill_classes(Database& database) {
  constexpr std::size_t kAny = std::numeric_limits<std::size_t>::max();
  const auto labellers = labellers_classes(database);
  std::vector<std::string> names;
  std::vector<StoredClass> classes;
  const auto add = [&](TileClass added) {
    names.push_back(added.name);
    added.name = as_printable(trim(added.name));
    if (!labelling::is_class_name(added.name)) added.name = fmt::format("class {}", names.size());
    added.colour &= 0xFFFFFF;
    classes.push_back({std::move(added)});
  };
  for (Rows rows = database.query("SELECT name, colour FROM v1_classes ORDER BY id");
       rows.next();) {
    add({rows.text(0), static_cast<std::uint32_t>(rows.integer(1))});
  }
  const bool has_list = !classes.empty();
  for (const auto& [id, own] : labellers) {
    const bool is_current = id == labellers.front().first;
    for (const TileClass& each : own) {
      add({.name = each.name,
           .colour = each.colour,
           .code = is_current ? each.code : 0,
           .is_deleted = has_list || !is_current});
    }
  }

  std::map<std::string, ClassId> ids;
  const std::vector<TileClass> adopted = adopt_classes(database, classes, kAny);
  for (std::size_t i = 0; i < names.size(); ++i) ids[names[i]] = adopted[i].id;
  for (const auto& [id, own] : labellers) {
    std::vector<ClassId> links;
    for (const TileClass& each : own) links.push_back(ids.at(each.name));
    link_classes(database, id, links);
  }
  return ids;
}

// Format 1 did not note with which bands a mark was read, so they are taken to be its content's.
std::string former_band_settings(Database& database, const std::string& hash,
                                 const std::filesystem::path& path) {
  Rows rows = database.query("SELECT band_settings FROM v1_contents WHERE hash = ?", {hash});
  if (rows.next()) return rows.text(0);
  return assumed_band_settings(path, read_settings(database).extract);
}

void fill(Database& database) {
  database.execute(
      "INSERT INTO labellers SELECT id, name, version, created, used, "
      "(SELECT coalesce(max(id), 0) FROM v1_marks), FALSE, 0 FROM v1_labellers");
  const std::map<std::string, ClassId> classes = fill_classes(database);
  // The latest first, since it is the one that counts if an item has two.
  Rows rows =
      database.query("SELECT id, owner, name, hash, path, vectors FROM v1_marks ORDER BY id DESC");
  while (rows.next()) {
    const std::string hash = rows.text(3);
    const std::string band_settings = former_band_settings(database, hash, rows.text(4));
    const bool is_of_search = rows.text(1) == "search";
    const Bytes none = Json::to_cbor(Json::object());
    database.execute(
        "INSERT INTO marks (id, made, search, class, hash, path, time, end, x, y, width, height, "
        "is_as_stored, relevance, band_settings, vectors) SELECT id, id, "
        "iif(?2 IS NULL, name, NULL), ?2, ?3, path, time, end, x, y, width, height, "
        "x NOT NULL AND time IS NULL, relevance, ?4, iif(?2 IS NULL, vectors, ?5) "
        "FROM v1_marks WHERE id = ?1 ON CONFLICT DO NOTHING",
        {rows.integer(0), is_of_search ? Value(std::nullopt) : Value(classes.at(rows.text(2))),
         is_of_search ? hash : own_hash(hash), is_of_search ? band_settings : "", Blob(none)});
    if (is_of_search || !rows.is_sound(5)) continue;
    write_mark_tiles(database, rows.integer(0),
                     as_one_tile(unpack_vectors(rows.cbor(5)), band_settings));
  }
}

}  // namespace

TableGroup taught_tables() { return {kDefinitions, {"marks", "classes", "labellers"}, fill}; }

}  // namespace quadrat::catalog
