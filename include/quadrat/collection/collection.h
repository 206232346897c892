#pragma once

#include <filesystem>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "quadrat/base/monitor.h"
#include "quadrat/collection/settings.h"

namespace quadrat {

namespace catalog {
class Database;
class Transaction;
}  // namespace catalog
namespace workers {
class Pool;
}
class Connections;
class Descriptor;

// A connection to a collection's catalogue, inside one transaction.
class Session {
 public:
  Session(Session&& other) noexcept;
  ~Session();

  catalog::Database& database() const { return *database_; }
  void commit();

 private:
  friend class Collection;
  Session(Connections& connections, bool writes, const Monitor* monitor);

  std::shared_ptr<catalog::Database> database_;
  std::unique_ptr<catalog::Transaction> transaction_;
};

// Held against other threads and processes for as long as it lives.
class Lock {
 public:
  Lock(Descriptor file, std::shared_ptr<catalog::Database> busy);
  Lock(const Lock&) = delete;
  Lock& operator=(const Lock&) = delete;
  ~Lock();

 private:
  std::unique_ptr<Descriptor> file_;
  // So that a child forked meanwhile does not wait for its own copy.
  std::shared_ptr<catalog::Database> busy_;
};

// A folder that holds a catalogue and its search index; made on first use. The operations on it
// are functions that take it: index(), search(), forget() and so on. Any number of threads and
// processes may use one collection at once.
class Collection {
 public:
  // An empty `folder` means $QUADRAT_COLLECTION, else quadrat's folder in the user's data
  // directory. 0 threads means all cores.
  explicit Collection(const std::filesystem::path& folder = {}, int threads = 0);
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;
  ~Collection();

  const std::filesystem::path& folder() const { return folder_; }
  int threads() const { return threads_; }
  bool exists() const;
  void require_exists() const;  // throws an Error that says how to make one

  // What `index` remembers; the defaults while the collection does not exist.
  catalog::Settings settings();

  // A monitor can end long statements and the wait for another writer. It must outlive the session.
  Session read(const Monitor* monitor = nullptr);
  Session write(const Monitor* monitor = nullptr);

  // Moves the write-ahead log into the catalogue and empties it. False if a reader prevents that.
  bool checkpoint(const Monitor& monitor);

  workers::Pool& workers() { return *workers_; }

  // Waits for the named lock. `holder` tells the user who is being waited for.
  Lock lock(std::string_view name, std::string_view holder, const Monitor& monitor);

  // The collection's one T, made on first use: where an operation keeps what it may need again.
  // T must be safe for threads to share.
  template <class T>
  T& cache() {
    static constexpr char kKey = 0;
    const std::scoped_lock guard(mutex_);
    auto& slot = caches_[&kKey];
    if (!slot) slot = std::make_shared<T>();
    return *static_cast<T*>(slot.get());
  }

 private:
  std::filesystem::path folder_;
  int threads_;
  std::unique_ptr<workers::Pool> workers_;
  std::unique_ptr<Connections> connections_;
  std::mutex mutex_;
  std::unordered_map<const void*, std::shared_ptr<void>> caches_;
};

}  // namespace quadrat
