#include "storage/catalog/tables.h"

namespace quadrat::catalog {
namespace {

constexpr const char* kDefinitions = R"sql(
CREATE TABLE IF NOT EXISTS searches (name TEXT PRIMARY KEY, query BLOB NOT NULL, last_content INTEGER NOT NULL);
)sql";

}  // namespace

TableGroup search_tables() { return {kDefinitions}; }

}  // namespace quadrat::catalog
