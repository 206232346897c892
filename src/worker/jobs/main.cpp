// quadrat-worker: the only program that decodes users' files. workers::Pool starts it.

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>
#include <thread>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "protocol/workers/channel.h"
#include "protocol/workers/failure.h"
#include "quadrat/base/error.h"
#include "quadrat/base/version.h"
#include "worker/jobs/bundle.h"
#include "worker/jobs/job.h"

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

Json answer(const Json& message, workers::Channel& channel) try {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kHeartbeat(100);
  std::mutex mutex;
  std::atomic<Clock::time_point> last_sent = Clock::now();
  const auto send = [&](const Json& news) {
    const std::scoped_lock lock(mutex);
    channel.send(news);
    last_sent = Clock::now();
  };
  const Monitor monitor{
      .on_progress = [&](std::string_view stage, double done,
                         double total) { send({{"progress", {stage, done, total}}}); },
      .on_warning = [&](const std::string& warning) { send({{"warning", warning}}); },
      .should_stop =
          [&] {
            if (Clock::now() - last_sent.load() > kHeartbeat) send(Json::object());
            return false;  // the parent stops a worker by ending it
          }};
  const Job& job = registered_jobs().at(message.at("job").get<std::string>());
  const auto send_part = [&](Json part) { send({{"part", std::move(part)}}); };
  return {{"result", job(message.at("request"), monitor, send_part)}};
} catch (const std::exception&) {
  return {{"failure", workers::current_failure()}};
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
