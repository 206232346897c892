#pragma once

#include <cstdint>
#include <cstring>
#include <exception>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <variant>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "quadrat/base/monitor.h"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace quadrat::catalog {

// Bytes stored with a checksum. SQLite has none, and a flipped bit in a vector would go unseen.
struct Blob {
  template <class T>
  explicit Blob(const std::vector<T>& values) : bytes(std::as_bytes(std::span(values))) {}
  std::span<const std::byte> bytes;
};

// What a parameter of a statement can be bound to.
struct Value {
  Value(std::nullopt_t) {}
  Value(std::integral auto number) : held(static_cast<std::int64_t>(number)) {}
  Value(double number) : held(number) {}
  Value(const char* text) : held(std::string(text)) {}
  Value(std::string text) : held(std::move(text)) {}
  Value(const std::filesystem::path& path) : held(path.string()) {}
  Value(Blob blob) : held(blob) {}
  template <class T>
  Value(const std::optional<T>& value) : Value(value ? Value(*value) : Value(std::nullopt)) {}

  std::variant<std::monostate, std::int64_t, double, std::string, Blob> held;
};

class Database;

// The result of a query, a row at a time. Columns count from 0.
class Rows {
 public:
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;
  ~Rows();

  bool next();

  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string text(int column) const;
  std::span<const std::byte> blob(int column) const;  // valid until next(); throws if damaged
  bool is_sound(int column) const;                    // whether blob() would not throw
  Json cbor(int column) const;

  template <class T>
  std::vector<T> array(int column) const {
    const auto bytes = blob(column);
    std::vector<T> values(bytes.size() / sizeof(T));
    if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
    return values;
  }

 private:
  friend class Database;
  Rows(Database& database, const std::string& sql, std::span<const Value> values);

  Database& database_;
  std::unique_ptr<SQLite::Statement> statement_;
};

// One connection to an existing file, for one thread at a time. Every failure is an Error that
// names the file.
class Database {
 public:
  // `in_memory` opens an empty database, and uses the path only to name it in errors.
  enum class Place { in_file, in_memory };
  explicit Database(const std::filesystem::path& path, Place place = Place::in_file);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  ~Database();

  const std::filesystem::path& path() const { return path_; }

  // Until it is called with null, a long statement or a wait for another writer ends when the
  // monitor says stop.
  void watch(const Monitor* monitor) { monitor_ = monitor; }

  // Statements are prepared once and kept.
  Rows query(const std::string& sql, const std::vector<Value>& values = {});
  void execute(const std::string& sql, const std::vector<Value>& values = {});
  void execute_script(const std::string& sql);

  // The first column of the first row; 0 if there is none.
  std::int64_t integer(const std::string& sql, const std::vector<Value>& values = {});

 private:
  friend class Rows;
  friend class Transaction;
  bool should_stop() noexcept;
  void rethrow_interruption();
  [[noreturn]] void rethrow_with_path();

  std::filesystem::path path_;
  const Monitor* monitor_ = nullptr;
  std::exception_ptr interruption_;  // on its way round SQLite, which is C
  std::unique_ptr<SQLite::Database> connection_;
  std::unordered_map<std::string, std::unique_ptr<SQLite::Statement>> idle_statements_;
};

// Rolls back unless committed. A reader sees one state of the catalogue throughout; a writer waits
// for the one before it.
class Transaction {
 public:
  enum class Mode { read, write };

  Transaction(Database& database, Mode mode);
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;
  ~Transaction();

  void commit();

 private:
  Database* open_;
};

}  // namespace quadrat::catalog
