#include "storage/catalog/database.h"

#include <SQLiteCpp/Database.h>
#include <SQLiteCpp/Statement.h>
#include <sqlite3.h>

#include <utility>

#include "base/hash.h"
#include "base/json.h"
#include "quadrat/base/error.h"

namespace quadrat::catalog {
namespace {

constexpr int kPatienceSeconds = 120;  // with another writer
constexpr int kPauseMilliseconds = 4;
constexpr int kStepsBetweenChecks = 10'000;

const char* advice_for(int error_code) {
  switch (error_code) {
    case SQLITE_BUSY:
      return "; another program has been writing to it for two minutes";
    case SQLITE_CORRUPT:
      return "; save your marks with `quadrat backup`, index into a new collection, and "
             "`quadrat restore` them there";
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
      return "; a collection's folder must be writable, even to search";
    default:
      return "";
  }
}

struct Binder {
  SQLite::Statement& statement;
  int position;

  void operator()(std::monostate) const { statement.bind(position); }
  void operator()(const auto& value) const { statement.bind(position, value); }
  void operator()(Blob blob) const {
    const std::uint64_t sum = checksum(blob.bytes);
    std::vector<std::byte> sealed(blob.bytes.size() + sizeof sum);
    std::ranges::copy(blob.bytes, sealed.begin());
    std::memcpy(&sealed[blob.bytes.size()], &sum, sizeof sum);
    statement.bind(position, sealed.data(), static_cast<int>(sealed.size()));
  }
};

// A blob without its checksum; none if the two disagree.
std::optional<std::span<const std::byte>> unsealed(const SQLite::Column& value) {
  const auto* data = static_cast<const std::byte*>(value.getBlob());
  const auto size = static_cast<std::size_t>(value.getBytes());
  std::uint64_t sum = 0;
  if (size < sizeof sum) return std::nullopt;
  const std::span bytes(data, size - sizeof sum);
  std::memcpy(&sum, data + bytes.size(), sizeof sum);
  return sum == checksum(bytes) ? std::optional(bytes) : std::nullopt;
}

}  // namespace

Rows::Rows(Database& database, const std::string& sql, std::span<const Value> values)
    : database_(database), statement_(std::move(database.idle_statements_[sql])) {
  try {
    if (!statement_) statement_ = std::make_unique<SQLite::Statement>(*database.connection_, sql);
    int position = 0;
    for (const Value& value : values) std::visit(Binder{*statement_, ++position}, value.held);
  } catch (const SQLite::Exception&) {
    database_.rethrow_with_path();
  }
}

Rows::~Rows() {
  statement_->tryReset();
  auto& slot = database_.idle_statements_[statement_->getQuery()];
  slot = std::move(statement_);
}

bool Rows::next() {
  try {
    const bool has_row = statement_->executeStep();
    database_.rethrow_interruption();  // a checkpoint that gives up waiting reports no error
    return has_row;
  } catch (const SQLite::Exception&) {
    database_.rethrow_with_path();
  }
}

bool Rows::is_null(int column) const { return statement_->isColumnNull(column); }
std::int64_t Rows::integer(int column) const { return statement_->getColumn(column).getInt64(); }
double Rows::real(int column) const { return statement_->getColumn(column).getDouble(); }
std::string Rows::text(int column) const { return statement_->getColumn(column).getString(); }

bool Rows::is_sound(int column) const {
  return unsealed(statement_->getColumn(column)).has_value();
}

std::span<const std::byte> Rows::blob(int column) const {
  if (const auto bytes = unsealed(statement_->getColumn(column))) return *bytes;
  throw Error(About(database_.path()),
              "is damaged (a stored value fails its checksum); run `quadrat check`");
}

Json Rows::cbor(int column) const {
  const auto bytes = blob(column);
  const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
  return Json::from_cbor(first, first + bytes.size());
}

Database::Database(const std::filesystem::path& path, Place place) : path_(path) {
  try {
    const int flags = SQLite::OPEN_READWRITE | SQLite::OPEN_NOMUTEX;
    connection_ = place == Place::in_file
                      ? std::make_unique<SQLite::Database>(path.string(), flags)
                      : std::make_unique<SQLite::Database>(":memory:", flags | SQLite::OPEN_URI);
  } catch (const SQLite::Exception&) {
    rethrow_with_path();
  }
  // Closing must leave the log of an attached catalogue as it is.
  if (place == Place::in_memory) {
    sqlite3_db_config(connection_->getHandle(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  }
  const auto interrupts = [](void* self) -> int {
    return static_cast<Database*>(self)->should_stop() ? 1 : 0;
  };
  const auto tries_again = [](void* self, int tries) -> int {
    sqlite3_sleep(kPauseMilliseconds);
    const bool is_patient = tries * kPauseMilliseconds < kPatienceSeconds * 1000;
    return is_patient && !static_cast<Database*>(self)->should_stop() ? 1 : 0;
  };
  sqlite3_progress_handler(connection_->getHandle(), kStepsBetweenChecks, interrupts, this);
  sqlite3_busy_handler(connection_->getHandle(), tries_again, this);
}

Database::~Database() = default;

Rows Database::query(const std::string& sql, const std::vector<Value>& values) {
  return {*this, sql, values};
}

void Database::execute(const std::string& sql, const std::vector<Value>& values) {
  for (Rows rows = query(sql, values); rows.next();) continue;
}

void Database::execute_script(const std::string& sql) {
  try {
    connection_->exec(sql);
  } catch (const SQLite::Exception&) {
    rethrow_with_path();
  }
}

std::int64_t Database::integer(const std::string& sql, const std::vector<Value>& values) {
  Rows rows = query(sql, values);
  return rows.next() ? rows.integer(0) : 0;
}

bool Database::should_stop() noexcept {
  try {
    if (monitor_ != nullptr) monitor_->check();
    return false;
  } catch (...) {
    interruption_ = std::current_exception();
    return true;
  }
}

void Database::rethrow_interruption() {
  if (interruption_) std::rethrow_exception(std::exchange(interruption_, nullptr));
}

void Database::rethrow_with_path() {
  rethrow_interruption();
  try {
    throw;
  } catch (const SQLite::Exception& error) {
    // SQLite says only "disk I/O error", and keeps the system's reason apart.
    const int reason = error.getErrorCode() == SQLITE_IOERR && connection_
                           ? sqlite3_system_errno(connection_->getHandle())
                           : 0;
    throw Error(About(path_), "{}{}{}", error.what(),
                reason != 0 ? ": " + std::generic_category().message(reason) : "",
                advice_for(error.getErrorCode()));
  }
}

Transaction::Transaction(Database& database, Mode mode) : open_(&database) {
  try {
    database.execute(mode == Mode::write ? "BEGIN IMMEDIATE" : "BEGIN");
  } catch (...) {
    database.connection_->tryExec("ROLLBACK");  // an interruption may come after it has begun
    throw;
  }
}

Transaction::~Transaction() {
  // This fails only where SQLite has already rolled back, as it does on a full disk.
  if (open_ != nullptr) open_->connection_->tryExec("ROLLBACK");
}

void Transaction::commit() {
  open_->execute("COMMIT");
  open_ = nullptr;
}

}  // namespace quadrat::catalog
