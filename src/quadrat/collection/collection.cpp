#include "quadrat/collection/collection.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>
#include <thread>

#include "quadrat/base/parallel.h"
#include "quadrat/catalog/schema.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// Workers beyond one a core, so that a search need not queue behind the files being indexed.
constexpr int kSpareWorkers = 3;

fs::path from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path default_folder() {
  if (auto chosen = from_environment("QUADRAT_COLLECTION"); !chosen.empty()) return chosen;
  const fs::path data = from_environment("XDG_DATA_HOME");
  return (data.empty() ? "~/.local/share" : data) / "quadrat" / "collection";
}

Descriptor open_private(const fs::path& path, int flags) {
  return Descriptor(open(path.c_str(), flags | O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
}

}  // namespace

Session::Session(Collection& collection, catalog::Transaction::Mode mode)
    : collection_(collection),
      database_(collection.connect()),
      transaction_(std::make_unique<catalog::Transaction>(*database_, mode)) {}

Session::~Session() {
  if (!database_) return;
  transaction_.reset();
  const std::scoped_lock guard(collection_.mutex_);
  collection_.idle_connections_.push_back(std::move(database_));
}

Collection::Collection(const fs::path& folder, int threads)
    : folder_(absolute_path(folder.empty() ? default_folder() : folder)),
      threads_(thread_count(threads)),
      workers_(threads_ + kSpareWorkers) {}

Collection::~Collection() = default;

bool Collection::exists() const {
  std::error_code ignored;
  return fs::exists(catalog_path(), ignored);
}

void Collection::require_exists() const {
  if (!exists()) {
    throw Error("{}: there is no collection here; make one with `quadrat index FOLDER`",
                folder_.string());
  }
}

void Collection::create_folder() const {
  std::error_code error;
  fs::create_directories(folder_, error);
  // A folder that holds other things keeps its permissions; our own files are private either way.
  if (!error && fs::is_empty(folder_, error)) chmod(folder_.c_str(), S_IRWXU);
  if (error) throw Error("{}: cannot hold a collection: {}", folder_.string(), error.message());
  // SQLite gives its other files the permissions of this one.
  if (open_private(catalog_path(), O_EXCL).get() < 0 && errno != EEXIST) {
    throw_system_error(catalog_path());
  }
}

std::unique_ptr<catalog::Database> Collection::connect() {
  const std::scoped_lock guard(mutex_);
  if (idle_connections_.empty()) {
    if (!exists()) create_folder();
    return catalog::open(catalog_path());
  }
  auto database = std::move(idle_connections_.back());
  idle_connections_.pop_back();
  return database;
}

void Collection::checkpoint() { connect()->execute("PRAGMA wal_checkpoint(TRUNCATE)"); }

Descriptor Collection::lock(std::string_view name, std::string_view holder,
                            const Monitor& monitor) {
  constexpr std::chrono::milliseconds kPause(20);
  constexpr int kPausesBeforeTelling = 25;
  read();  // makes the collection, or refuses one that we must not touch
  const fs::path path = folder_ / fmt::format("{}.lock", name);
  Descriptor file = open_private(path, 0);
  if (file.get() < 0) throw_system_error(path);
  for (int pauses = 0; flock(file.get(), LOCK_EX | LOCK_NB) != 0; ++pauses) {
    if (errno != EWOULDBLOCK) throw_system_error(path);
    if (pauses == kPausesBeforeTelling) monitor.warn(fmt::format("waiting for {}", holder));
    monitor.check();
    std::this_thread::sleep_for(kPause);
  }
  return file;
}

}  // namespace quadrat
