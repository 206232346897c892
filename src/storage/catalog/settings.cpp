#include "storage/catalog/settings.h"

#include "records/json.h"

namespace quadrat::catalog {

QUADRAT_DEFINE_JSON(Shard, number, count)
QUADRAT_DEFINE_JSON(Settings, extract, excludes, shard)

Settings read_settings(Database& database) {
  Rows rows = database.query("SELECT value FROM settings WHERE name = 'index'");
  return rows.next() ? rows.cbor(0).get<Settings>() : Settings{};
}

void write_settings(Database& database, const Settings& settings) {
  database.execute("REPLACE INTO settings VALUES ('index', ?)", {Blob(Json::to_cbor(settings))});
}

bool is_model_declined(Database& database) {
  return database.query("SELECT 1 FROM settings WHERE name = 'model declined'").next();
}

void decline_model(Database& database) {
  database.execute("REPLACE INTO settings VALUES ('model declined', ?)",
                   {Blob(Json::to_cbor(true))});
}

}  // namespace quadrat::catalog
