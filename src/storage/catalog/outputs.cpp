#include "storage/catalog/outputs.h"

#include "base/hash.h"

namespace quadrat::catalog {
namespace {

std::uint64_t key_of(const std::string& path) { return checksum(std::as_bytes(std::span(path))); }

}  // namespace

std::string read_output_hashes(Database& database, const std::string& path) {
  Rows rows = database.query("SELECT hash FROM outputs WHERE path_hash = ?", {key_of(path)});
  return rows.next() ? rows.text(0) : "";
}

void write_output_hashes(Database& database, const std::string& path, const std::string& hashes) {
  database.execute("REPLACE INTO outputs VALUES (?, ?)", {key_of(path), hashes});
}

}  // namespace quadrat::catalog
