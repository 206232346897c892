// Preloaded into quadrat by the tests, to make the system fail it.
//
//   FAULT_AT=n FAULT_KIND=kill|fail|full   At the main program's n-th change to a file: die; fail
//                                          that call; or fail it and every later one.
//   FAULT_LOG=path                         Gets a byte for each such change.
//   FAULT_SIGNAL=n FAULT_ON_OPENING=path   A worker raises the signal when it opens that file.
//   FAULT_SOCKETS=path                     Is made if any process asks for a network socket.

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdarg>
#include <cstdlib>
#include <string_view>

namespace {

const char* setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

long number(const char* name) { return std::strtol(setting(name), nullptr, 10); }

bool is_program(std::string_view name) { return program_invocation_short_name == name; }

bool is_file(int fd) {
  struct stat status{};
  return fd > STDERR_FILENO && fstat(fd, &status) == 0 &&
         (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode));
}

bool strikes() {
  if (!is_program("quadrat")) return false;
  static std::atomic<long> changes = 0;
  static const long log = syscall(SYS_openat, AT_FDCWD, setting("FAULT_LOG"),
                                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, S_IRUSR | S_IWUSR);
  syscall(SYS_write, log, ".", 1);
  const long change = ++changes;
  const long chosen = number("FAULT_AT");
  const std::string_view kind = setting("FAULT_KIND");
  const bool is_full = kind == "full";
  if (chosen == 0 || (is_full ? change < chosen : change != chosen)) return false;
  if (kind == "kill") raise(SIGKILL);
  errno = is_full ? ENOSPC : EIO;
  return true;
}

template <class Result, class... Arguments>
Result call_next(const char* name, Arguments... arguments) {
  return reinterpret_cast<Result (*)(Arguments...)>(dlsym(RTLD_NEXT, name))(arguments...);
}

template <class Result, class... Arguments>
Result change_file(const char* name, int fd, Arguments... arguments) {
  return is_file(fd) && strikes() ? -1 : call_next<Result>(name, fd, arguments...);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): glibc's are reserved names
extern "C" {

ssize_t write(int fd, const void* data, size_t size) {
  return change_file<ssize_t>("write", fd, data, size);
}
ssize_t pwrite(int fd, const void* data, size_t size, off_t offset) {
  return change_file<ssize_t>("pwrite", fd, data, size, offset);
}
ssize_t pwrite64(int fd, const void* data, size_t size, off64_t offset) {
  return change_file<ssize_t>("pwrite64", fd, data, size, offset);
}
int fsync(int fd) { return change_file<int>("fsync", fd); }
int fdatasync(int fd) { return change_file<int>("fdatasync", fd); }
int ftruncate(int fd, off_t size) { return change_file<int>("ftruncate", fd, size); }
int ftruncate64(int fd, off64_t size) { return change_file<int>("ftruncate64", fd, size); }
int rename(const char* from, const char* to) {
  return strikes() ? -1 : call_next<int>("rename", from, to);
}

int socket(int domain, int type, int protocol) {
  if (domain != AF_UNIX) mknod(setting("FAULT_SOCKETS"), S_IFREG | S_IRUSR, 0);
  return call_next<int>("socket", domain, type, protocol);
}

int open(const char* path, int flags, ...) {  // NOLINT(modernize-avoid-variadic-functions)
  va_list rest;
  va_start(rest, flags);
  const mode_t mode = (flags & (O_CREAT | O_TMPFILE)) != 0 ? va_arg(rest, mode_t) : 0;
  va_end(rest);
  if (is_program("quadrat-worker") && std::string_view(path) == setting("FAULT_ON_OPENING")) {
    raise(static_cast<int>(number("FAULT_SIGNAL")));
  }
  return static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags, mode));
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
