#include "storage/collection/turns.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

#include "storage/collection/connections.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

fs::path lock_in(const fs::path& folder) { return folder / "turn.lock"; }

}  // namespace

bool is_taking_turns(const fs::path& folder) { return access(lock_in(folder).c_str(), F_OK) == 0; }

void set_taking_turns(const fs::path& folder, bool takes_turns) {
  const fs::path path = lock_in(folder);
  if (!takes_turns) {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) throw_system_error(path);
    return;
  }
  create_collection_folder(folder);
  // Only if it is new: opening and closing it would release this process's lock.
  const Descriptor made(
      open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR));
  if (made.get() < 0 && errno != EEXIST) throw_system_error(path);
}

std::optional<Descriptor> try_to_lock_turn(const fs::path& folder) {
  const fs::path path = lock_in(folder);
  // Whoever cannot write here opens no log, and need only keep out those who would.
  const bool writes = access(path.c_str(), W_OK) == 0;
  Descriptor file(open(path.c_str(), (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC));
  if (file.get() < 0 && errno == ENOENT) return std::nullopt;
  if (file.get() < 0) throw_system_error(path);
  struct flock whole{};
  whole.l_type = writes ? F_WRLCK : F_RDLCK;
  if (fcntl(file.get(), F_SETLK, &whole) == 0) return file;
  if (errno != EAGAIN && errno != EACCES) throw_system_error(path);
  return std::nullopt;
}

}  // namespace quadrat
