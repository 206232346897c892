#include "quadrat/workers/pool.h"

#include "quadrat/base/environment.h"
#include "quadrat/base/json.h"
#include "quadrat/base/text.h"
#include "quadrat/base/version.h"

namespace quadrat::workers {
namespace {

constexpr std::chrono::milliseconds kTick(50);

double timeout_seconds() {
  return parse_number(from_environment({"QUADRAT_WORKER_TIMEOUT"})).value_or(120);
}

// Counts ticks instead of reading a clock, so that time spent suspended is not held against a job.
Json next_message(Process& process, std::string_view subject, const Monitor& monitor) {
  for (std::chrono::duration<double> silence{}; !process.channel().wait(kTick); silence += kTick) {
    monitor.check();
    if (silence.count() > timeout_seconds()) {
      throw Lost("{}: the decoder hung for {} seconds", subject, timeout_seconds());
    }
  }
  auto message = process.channel().receive();
  if (!message) throw Lost("{}: the decoder crashed ({})", subject, process.stop());
  return std::move(*message);
}

std::unique_ptr<Process> start_worker(const Monitor& monitor) {
  auto process = std::make_unique<Process>();
  try {
    const std::string version = next_message(*process, "on starting", monitor).value("version", "");
    if (version == kVersion) return process;
    throw Unavailable("quadrat-worker is version {}, but this is quadrat {}", version, kVersion);
  } catch (const Lost& error) {
    throw Unavailable("quadrat-worker does not run: {}", error.what());
  }
}

}  // namespace

// The right to use one worker. Unless the job ran to its end, the worker is not used again.
class Pool::Turn {
 public:
  Turn(Pool& pool, const Monitor& monitor) : pool_(pool) {
    std::unique_lock lock(pool_.mutex_);
    while (!pool_.vacated_.wait_for(lock, kTick, [&] { return pool_.vacancies_ > 0; })) {
      lock.unlock();
      monitor.check();
      lock.lock();
    }
    --pool_.vacancies_;
    while (!process && !pool_.idle_.empty()) {
      process = std::move(pool_.idle_.back());
      pool_.idle_.pop_back();
      const bool has_died = process->channel().wait({});
      if (has_died || process->is_inherited()) process.reset();
    }
  }
  Turn(const Turn&) = delete;
  Turn& operator=(const Turn&) = delete;

  ~Turn() {
    const std::scoped_lock lock(pool_.mutex_);
    if (finished) pool_.idle_.push_back(std::move(process));
    ++pool_.vacancies_;
    pool_.vacated_.notify_one();
  }

  std::unique_ptr<Process> process;
  bool finished = false;

 private:
  Pool& pool_;
};

Json Pool::call(std::string_view job, Json request, const Monitor& monitor,
                const std::function<void(const Json&)>& on_part) {
  const std::string subject = request.value("path", request.value("item", std::string(job)));
  const bool names_file = request.contains("path");
  Turn turn(*this, monitor);
  if (!turn.process) turn.process = start_worker(monitor);
  // If sending fails the worker has gone, which reading its answer reports.
  turn.process->channel().send({{"job", job}, {"request", std::move(request)}});

  Json message = next_message(*turn.process, subject, monitor);
  while (message.contains("part")) {
    if (on_part) on_part(message["part"]);
    monitor.check();
    message = next_message(*turn.process, subject, monitor);
  }
  turn.finished = true;
  if (message.contains("result")) return std::move(message["result"]);
  std::string cause = message.at("error");
  if (names_file && !cause.starts_with(subject)) cause = fmt::format("{}: {}", subject, cause);
  if (message.at("usage")) throw UsageError("{}", cause);
  throw Error("{}", cause);
}

}  // namespace quadrat::workers
