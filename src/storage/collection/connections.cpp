#include "storage/collection/connections.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <mutex>
#include <set>

#include "base/files.h"
#include "storage/catalog/schema.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

bool holds_data(const fs::path& path) {
  std::error_code error;
  return !fs::is_empty(path, error) && !error;
}

void create_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  // A folder that holds other things keeps its permissions; our own files are private either way.
  if (!error && fs::is_empty(folder, error)) chmod(folder.c_str(), S_IRWXU);
  if (error) throw Error(About(folder), "cannot hold a collection: {}", error.message());
}

std::unique_ptr<catalog::Database> create_catalog(const fs::path& path) {
  create_folder(path.parent_path());
  // Of two that turn on the write-ahead log together, SQLite fails one without waiting.
  const Descriptor folder(open(path.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  flock(folder.get(), LOCK_EX);

  // SQLite gives its other files the permissions of this one.
  constexpr int kOnlyIfNew = O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC;
  const bool is_new = Descriptor(open(path.c_str(), kOnlyIfNew, S_IRUSR | S_IWUSR)).get() >= 0;
  if (!is_new && errno != EEXIST) throw_system_error(path);
  if (!is_new && !holds_data(path) && holds_data(path.parent_path() / "search-index")) {
    throw Error(About(path),
                "is damaged (it has been emptied); put back a copy, or delete it to start anew");
  }
  return catalog::open(path);
}

}  // namespace

struct Connections::All {
  std::mutex mutex;
  std::set<Connections*> members;
  int leases = 0;
  bool inherited_a_lease = false;
};

Connections::All& Connections::all() {
  // Never destroyed, since a Collection may itself be static.
  static All* const kAll = [] {
    const auto before = [] {
      all().mutex.lock();
      for (Connections* member : all().members) member->idle_.clear();
    };
    const auto in_parent = [] { all().mutex.unlock(); };
    const auto in_child = [] {
      all().inherited_a_lease = all().leases > 0;
      all().mutex.unlock();
    };
    pthread_atfork(before, in_parent, in_child);
    return new All;
  }();
  return *kAll;
}

Connections::Connections(fs::path catalog) : path_(std::move(catalog)) {
  const std::scoped_lock lock(all().mutex);
  all().members.insert(this);
}

Connections::~Connections() {
  const std::scoped_lock lock(all().mutex);
  all().members.erase(this);
  idle_.clear();
}

Connections::Lease Connections::take() {
  std::unique_lock lock(all().mutex);
  if (all().inherited_a_lease) {
    throw Error(About(path_),
                "this process was forked while a collection was in use; spawn it instead");
  }
  ++all().leases;
  if (!idle_.empty()) {
    Lease lease(idle_.back().release(), {this});
    idle_.pop_back();
    return lease;
  }
  lock.unlock();
  try {
    return {(holds_data(path_) ? catalog::open(path_) : create_catalog(path_)).release(), {this}};
  } catch (...) {
    lock.lock();
    --all().leases;
    throw;
  }
}

void Connections::GiveBack::operator()(catalog::Database* database) const {
  database->watch(nullptr);
  const std::scoped_lock lock(all().mutex);
  owner->idle_.emplace_back(database);
  --all().leases;
}

}  // namespace quadrat
