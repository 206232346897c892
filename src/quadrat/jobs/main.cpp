// quadrat-worker: the only program that decodes users' files. workers::Pool starts it.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "quadrat/base/error.h"
#include "quadrat/base/version.h"
#include "quadrat/jobs/bundle.h"
#include "quadrat/jobs/job.h"
#include "quadrat/workers/channel.h"

namespace quadrat::jobs {
namespace {

// Ends the process when the parent has gone, even in the middle of a decoder that hangs.
void exit_with_parent() {
  pollfd hang_up{.fd = workers::kWorkerDescriptor};
  while (poll(&hang_up, 1, -1) <= 0) continue;
  _exit(0);
}

// A crash is reported by the parent, and needs neither a core file nor a library's last words.
void be_quiet() {
  if (std::getenv("QUADRAT_DEBUG") != nullptr) return;
  const rlimit no_core{};
  setrlimit(RLIMIT_CORE, &no_core);
  const Descriptor nowhere(open("/dev/null", O_WRONLY));
  dup2(nowhere.get(), STDERR_FILENO);
}

// By default glibc returns each picture's buffers to the system, and faulting them in again is a
// third of the time of indexing small pictures.
void keep_freed_memory() {
#ifdef __GLIBC__
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
#endif
}

Json answer(const Json& message, workers::Channel& channel) {
  const Send send = [&](Json part) { channel.send({{"part", std::move(part)}}); };
  try {
    const std::string name = message.at("job");
    const auto job = registered_jobs().find(name);
    if (job == registered_jobs().end()) throw Error("quadrat-worker has no job '{}'", name);
    return {{"result", job->second(message.at("request"), send)}};
  } catch (const UsageError& error) {
    return {{"error", error.what()}, {"usage", true}};
  } catch (const std::bad_alloc&) {
    throw;  // the parent takes a crash, unlike an error, for something that may pass
  } catch (const std::exception& error) {
    return {{"error", error.what()}, {"usage", false}};
  }
}

int serve(const char* program) {
  struct stat status{};
  if (fstat(workers::kWorkerDescriptor, &status) != 0 || !S_ISSOCK(status.st_mode)) {
    std::fputs("quadrat-worker is started by quadrat, not by hand\n", stderr);
    return 2;
  }
  be_quiet();
  use_bundled_files(program);
  keep_freed_memory();
  std::thread(exit_with_parent).detach();
  workers::Channel channel{Descriptor(workers::kWorkerDescriptor)};
  channel.send({{"version", kVersion}});
  while (const auto message = channel.receive()) channel.send(answer(*message, channel));
  _exit(0);  // libraries' exit handlers have nothing to save
}

}  // namespace
}  // namespace quadrat::jobs

int main(int, char** argv) { return quadrat::jobs::serve(argv[0]); }
