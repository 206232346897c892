#include "protocol/workers/pool.h"

#include "base/environment.h"
#include "base/json.h"
#include "base/text.h"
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
      throw Lost(About(std::string(subject)), "the decoder hung for {} seconds", timeout_seconds());
    }
  }
  auto message = process.channel().receive();
  if (!message) throw Lost(About(std::string(subject)), "the decoder crashed ({})", process.stop());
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

Json Pool::exchange(std::string_view job, const std::string& subject, Json request,
                    const Monitor& monitor, const std::function<void(const Json&)>& on_part) {
  Turn turn(*this, monitor);
  if (!turn.process) turn.process = start_worker(monitor);
  // If sending fails the worker has gone, which reading its answer reports.
  turn.process->channel().send({{"job", job}, {"request", std::move(request)}});
  for (;;) {
    Json message = next_message(*turn.process, subject, monitor);
    if (message.contains("result")) {
      turn.finished = true;
      return std::move(message["result"]);
    }
    if (message.contains("failure")) {
      try {
        turn.finished = true;
        throw_failure(message["failure"], subject);
      } catch (const Lost&) {
        turn.finished = false;  // a worker that ran out of memory is not trusted again
        throw;
      }
    }
    if (message.contains("part")) on_part(message["part"]);
    if (message.contains("warning")) monitor.warn(message["warning"]);
    if (const auto progress = message.find("progress"); progress != message.end()) {
      monitor.progress(progress->at(0).get<std::string>(), progress->at(1), progress->at(2));
    }
    monitor.check();
  }
}

}  // namespace quadrat::workers
