#include "quadrat/collection/collection.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

#include "base/environment.h"
#include "base/files.h"
#include "base/parallel.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/settings.h"
#include "storage/catalog/space.h"
#include "storage/collection/connections.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// Workers beyond one a core, so that a search need not queue behind the files being indexed.
constexpr int kSpareWorkers = 3;

fs::path default_folder() {
  if (auto chosen = from_environment({"QUADRAT_COLLECTION"}); !chosen.empty()) return chosen;
  const fs::path data = from_environment({"XDG_DATA_HOME"});
  return (data.empty() ? "~/.local/share" : data) / "quadrat" / "collection";
}

}  // namespace

Session::Session(Connections& connections, bool writes, const Monitor* monitor)
    : database_(connections.take(monitor)) {
  using Mode = catalog::Transaction::Mode;
  database_->watch(monitor);
  transaction_ =
      std::make_unique<catalog::Transaction>(*database_, writes ? Mode::write : Mode::read);
}

Session::Session(Session&& other) noexcept = default;
Session::~Session() = default;

void Session::commit() { transaction_->commit(); }

Lock::Lock(Descriptor file, std::shared_ptr<catalog::Database> busy)
    : file_(std::make_unique<Descriptor>(std::move(file))), busy_(std::move(busy)) {}

// Closing would not do, if a forked child holds the descriptor too.
Lock::~Lock() { flock(file_->get(), LOCK_UN); }

Collection::Collection(const fs::path& folder, int threads)
    : folder_(absolute_path(folder.empty() ? default_folder() : folder)),
      threads_(thread_count(threads)),
      workers_(std::make_unique<workers::Pool>(threads_ + kSpareWorkers)),
      connections_(std::make_unique<Connections>(folder_ / "catalog.sqlite")) {}

Collection::~Collection() = default;

bool Collection::exists() const {
  std::error_code ignored;
  return fs::exists(connections_->path(), ignored);
}

void Collection::require_exists() const {
  if (!exists()) {
    throw Error(About(folder_),
                "there is no collection here; make one with `quadrat index FOLDER`");
  }
}

catalog::Settings Collection::settings() {
  return exists() ? catalog::read_settings(read().database()) : catalog::Settings{};
}

Session Collection::read(const Monitor* monitor) {
  return {*connections_, /*writes=*/false, monitor};
}

Session Collection::write(const Monitor* monitor) {
  return {*connections_, /*writes=*/true, monitor};
}

bool Collection::checkpoint(const Monitor& monitor) {
  const Connections::Lease database = connections_->take(&monitor);
  database->watch(&monitor);
  try {
    catalog::give_back_free_pages(*database);
  } catch (const Error& error) {
    monitor.warn(fmt::format("the catalogue's free space was not given back: {}", error.cause()));
  }
  // While it waits for readers it holds up every writer, so it does not wait long.
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(2);
  const Monitor impatient{
      .should_stop = [&] { return std::chrono::steady_clock::now() > deadline; }};
  database->watch(&impatient);
  try {
    return catalog::empty_log(*database);
  } catch (const Cancelled&) {
    monitor.check();
    return false;
  }
}

Lock Collection::lock(std::string_view name, std::string_view holder, const Monitor& monitor) {
  constexpr std::chrono::milliseconds kPause(20);
  constexpr int kPausesBeforeTelling = 25;
  auto busy = connections_->take(&monitor);  // makes the collection, or refuses a foreign one
  const fs::path path = folder_ / fmt::format("{}.lock", name);
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (file.get() < 0) throw_system_error(path);
  for (int pauses = 0; flock(file.get(), LOCK_EX | LOCK_NB) != 0; ++pauses) {
    if (errno != EWOULDBLOCK) throw_system_error(path);
    if (pauses == kPausesBeforeTelling) monitor.warn(fmt::format("waiting for {}", holder));
    monitor.check();
    std::this_thread::sleep_for(kPause);
  }
  return {std::move(file), std::move(busy)};
}

}  // namespace quadrat
