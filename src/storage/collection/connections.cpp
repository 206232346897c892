#include "storage/collection/connections.h"

#include <fcntl.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <map>
#include <mutex>
#include <set>
#include <thread>

#include "base/files.h"
#include "storage/catalog/schema.h"
#include "storage/collection/turns.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

bool holds_data(const fs::path& path) {
  std::error_code error;
  return !fs::is_empty(path, error) && !error;
}

std::unique_ptr<catalog::Database> create_catalog(const fs::path& path) {
  create_collection_folder(path.parent_path());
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

void create_collection_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  // A folder that holds other things keeps its permissions; our own files are private either way.
  if (!error && fs::is_empty(folder, error)) chmod(folder.c_str(), S_IRWXU);
  if (error) throw Error(About(folder), "cannot hold a collection: {}", error.message());
}

struct Connections::All {
  std::mutex mutex;
  std::set<Connections*> members;
  int leases = 0;
  bool inherited_a_lease = false;

  struct HeldTurn {
    Descriptor lock;
    int users = 0;
  };
  std::map<fs::path, HeldTurn> turns;  // by folder

  void require_no_inherited_lease(const fs::path& path) const {
    if (!inherited_a_lease) return;
    throw Error(About(path),
                "this process was forked while a collection was in use; spawn it instead");
  }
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

Connections::Lease Connections::take(const Monitor* monitor) {
  const GiveBack give_back{this, Turn::take(path_.parent_path(), monitor)};
  std::unique_lock lock(all().mutex);
  all().require_no_inherited_lease(path_);
  ++all().leases;
  if (!idle_.empty()) {
    Lease lease(idle_.back().release(), give_back);
    idle_.pop_back();
    return lease;
  }
  lock.unlock();
  try {
    return {(holds_data(path_) ? catalog::open(path_) : create_catalog(path_)).release(),
            give_back};
  } catch (...) {
    lock.lock();
    --all().leases;
    throw;
  }
}

void Connections::GiveBack::operator()(catalog::Database* database) {
  const std::shared_ptr<const Turn> ending = std::move(turn);  // after the mutex is released
  database->watch(nullptr);
  const std::scoped_lock lock(all().mutex);
  owner->idle_.emplace_back(database);
  --all().leases;
}

std::shared_ptr<const Turn> Turn::take(const fs::path& folder, const Monitor* monitor) {
  using namespace std::chrono_literals;
  const auto start = std::chrono::steady_clock::now();
  bool has_told = false;
  while (is_taking_turns(folder)) {
    if (auto turn = try_to_take(folder)) return turn;
    const auto waited = std::chrono::steady_clock::now() - start;
    if (monitor != nullptr) {
      if (waited > 2000ms && !std::exchange(has_told, true)) {
        monitor->warn("waiting for another quadrat that is using this shard");
      }
      monitor->check();
    } else if (waited > 2min) {  // since nobody could stop the wait
      throw Error(About(folder), "another quadrat has been using this shard for two minutes");
    }
    std::this_thread::sleep_for(std::clamp<std::chrono::nanoseconds>(waited / 4, 1ms, 50ms));
  }
  return nullptr;
}

std::shared_ptr<const Turn> Turn::try_to_take(const fs::path& folder) {
  Connections::All& all = Connections::all();
  const std::scoped_lock lock(all.mutex);
  all.require_no_inherited_lease(folder);
  if (!all.turns.contains(folder)) {
    std::optional<Descriptor> file = try_to_lock_turn(folder);
    if (!file) return nullptr;
    all.turns[folder].lock = std::move(*file);
  }
  ++all.turns[folder].users;
  ++all.leases;
  return std::shared_ptr<const Turn>(new Turn(folder));
}

Turn::~Turn() {
  Connections::All& all = Connections::all();
  const std::scoped_lock lock(all.mutex);
  --all.leases;
  if (--all.turns[folder_].users > 0) return;
  for (Connections* member : all.members) {
    if (member->path_.parent_path() == folder_) member->idle_.clear();
  }
  all.turns.erase(folder_);
}

}  // namespace quadrat
