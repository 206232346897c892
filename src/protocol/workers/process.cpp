#include "protocol/workers/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstring>

#include "protocol/workers/program.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS declares it nowhere

namespace quadrat::workers {
namespace {

pid_t spawn(std::string program, const Descriptor& socket) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket.get(), kWorkerDescriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  // In a group of its own, Ctrl-C reaches only the parent, and is not mistaken for a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  pid_t pid = 0;
  char* arguments[] = {program.data(), nullptr};
  const int cause = posix_spawnp(&pid, program.c_str(), &actions, &attributes, arguments, environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (cause != 0) throw Unavailable("cannot start {}: {}", program, std::strerror(cause));
  return pid;
}

}  // namespace

Process::Process() : parent_(getpid()) {
#ifdef SOCK_CLOEXEC
  constexpr int kType = SOCK_STREAM | SOCK_CLOEXEC;
#else
  constexpr int kType = SOCK_STREAM;
#endif
  int ends[2];
  if (socketpair(AF_UNIX, kType, 0, ends) != 0) {
    throw Unavailable("cannot start a worker: {}", std::strerror(errno));
  }
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  channel_ = Channel(Descriptor(ends[0]));
  const Descriptor theirs(ends[1]);
  pid_ = spawn(worker_program(), theirs);
}

Process::~Process() { stop(); }

bool Process::is_inherited() const { return parent_ != getpid(); }

std::string Process::stop() {
  if (pid_ == 0 || is_inherited()) return "stopped";
  kill(pid_, SIGKILL);
  int status = 0;
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  return WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                             : fmt::format("exit status {}", WEXITSTATUS(status));
}

}  // namespace quadrat::workers
