#include "storage/catalog/schema.h"

#include "base/text.h"
#include "quadrat/base/error.h"
#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr std::int64_t kApplicationId = 0x51445254;  // "QDRT"

constexpr const char* kConnectionSettings = R"sql(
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

std::vector<TableGroup> table_groups() {
  return {file_tables(), analysis_tables(), taught_tables(), search_tables()};
}

void define_tables(Database& database) {
  for (const TableGroup& group : table_groups()) database.execute_script(group.definitions);
  database.execute_script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}",
                                      kApplicationId, kFormatVersion));
}

void create(Database& database) {
  database.execute("PRAGMA auto_vacuum = INCREMENTAL");
  database.execute("PRAGMA journal_mode = WAL");
  Transaction transaction(database, Transaction::Mode::write);
  if (!is_blank(database)) return;  // another process was quicker
  define_tables(database);
  transaction.commit();
}

// Its indexes and triggers go, so that their names are free. Its count of ids stays for its heir.
void retire(Database& database, const std::string& table) {
  std::string script;
  for (Rows rows = database.query("SELECT type, name FROM sqlite_schema WHERE tbl_name = ? AND "
                                  "type != 'table' AND sql IS NOT NULL",
                                  {table});
       rows.next();) {
    script += fmt::format("DROP {} {};", rows.text(0), rows.text(1));
  }
  database.execute_script(script + fmt::format("ALTER TABLE {0} RENAME TO v1_{0}", table));
  database.execute("UPDATE sqlite_sequence SET name = ?1 WHERE name = 'v1_' || ?1", {table});
}

// One transaction, so that a failure at any point leaves format 1 as it was.
void migrate(Database& database) try {
  // With these, other tables' references stay with a table's name when it is renamed.
  database.execute_script("PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON");
  Transaction transaction(database, Transaction::Mode::write);
  if (database.integer("PRAGMA user_version") != 1) return;  // another process was quicker
  const std::vector<TableGroup> groups = table_groups();
  for (const TableGroup& group : groups) {
    for (const std::string& table : group.replaced) retire(database, table);
  }
  define_tables(database);
  for (const TableGroup& group : groups) {
    if (group.fill != nullptr) group.fill(database);
  }
  for (const TableGroup& group : groups) {
    for (const std::string& table : group.replaced)
      database.execute_script("DROP TABLE v1_" + table);
  }
  transaction.commit();
} catch (const Error& error) {
  throw Error(About(database.path()),
              "could not be brought from format 1 to {}, and is unchanged: {}", kFormatVersion,
              error.without(database.path().native()));
}

// `schema` is the name under which the catalogue is open.
std::int64_t checked_version(Database& database, std::string_view schema) {
  if (database.integer(fmt::format("PRAGMA {}.application_id", schema)) != kApplicationId) {
    throw Error(About(database.path()), "is not a quadrat catalogue");
  }
  const auto version = database.integer(fmt::format("PRAGMA {}.user_version", schema));
  if (version != 1 && version != kFormatVersion) {
    throw Error(About(database.path()),
                "has format {}, but this quadrat reads format {}; upgrade quadrat", version,
                kFormatVersion);
  }
  return version;
}

}  // namespace

std::unique_ptr<Database> open(const std::filesystem::path& path) {
  auto database = std::make_unique<Database>(path);
  if (is_blank(*database)) create(*database);
  const auto version = checked_version(*database, "main");
  database->execute_script(kConnectionSettings);
  if (version == 1) migrate(*database);
  database->execute_script("PRAGMA foreign_keys = ON; PRAGMA legacy_alter_table = OFF");
  return database;
}

std::unique_ptr<Database> open_to_rescue(const std::filesystem::path& path) {
  auto database = std::make_unique<Database>(path, Database::Place::in_memory);
  // In exclusive mode SQLite keeps its index of the log in memory, not in a file. With no log to
  // read, it must be told not to make one.
  std::error_code ignored;
  const bool has_log = std::filesystem::exists(path.string() + "-wal", ignored);
  database->execute_script("PRAGMA trusted_schema = OFF; PRAGMA locking_mode = EXCLUSIVE");
  database->execute("ATTACH ? AS stored",
                    {fmt::format("file:{}?mode=ro&{}", percent_encode(path.string()),
                                 has_log ? "vfs=unix-none" : "immutable=1")});
  if (checked_version(*database, "stored") == kFormatVersion) return database;

  std::vector<std::string> definitions;
  for (Rows rows = database->query("SELECT sql FROM stored.sqlite_schema WHERE type = 'table' AND "
                                   "name NOT LIKE 'sqlite%'");
       rows.next();) {
    definitions.push_back(rows.text(0));
  }
  for (const std::string& definition : definitions) database->execute(definition);
  for (const char* table : {"settings", "classes", "marks", "searches"}) {
    database->execute(fmt::format("INSERT INTO main.{0} SELECT * FROM stored.{0}", table));
  }
  database->execute_script("DETACH stored; PRAGMA user_version = 1");
  migrate(*database);
  return database;
}

}  // namespace quadrat::catalog
