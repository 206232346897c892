#include "operations/pipeline/queue.h"

#include <fcntl.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <condition_variable>
#include <deque>
#include <numeric>
#include <thread>

#include "base/files.h"
#include "operations/analysis/progress.h"

namespace quadrat {
namespace {

constexpr std::chrono::milliseconds kProgressInterval(100);
constexpr int kIntervalsPerCommit = 5;
constexpr std::size_t kMostBytesWaiting = std::size_t{16} << 20;

// Lets a slow drive fetch a file while the cores are busy with those before it.
void read_ahead([[maybe_unused]] const Task& task) {
#ifdef POSIX_FADV_WILLNEED
  constexpr off_t kMostBytes = 64 << 20;
  if (!task.reads_ahead) return;
  const Descriptor opened(open(task.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  posix_fadvise(opened.get(), 0, kMostBytes, POSIX_FADV_WILLNEED);
#endif
}

class Crew {
 public:
  Crew(std::span<const Task> tasks, int cores,
       const std::function<void(std::size_t, const Bench&)>& work)
      : tasks_(tasks),
        cores_(cores),
        work_(work),
        fractions_(std::min<std::size_t>(cores, tasks.size())),
        untaken_(tasks.size()) {
    std::iota(untaken_.begin(), untaken_.end(), 0);
    for (const Task& task : tasks) unread_bytes_ += task.bytes;
    for (auto& fraction : fractions_) threads_.emplace_back([&] { serve(fraction); });
  }
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew() { stop(); }

  void stop() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    threads_.clear();
  }

  // Waits a moment. True if the writes so far should be taken now.
  bool wait() {
    std::unique_lock lock(mutex_);
    const bool due = changed_.wait_for(lock, kProgressInterval, [&] {
      return failure_ || has_finished() || waiting_bytes_ > kMostBytesWaiting;
    });
    if (failure_) std::rethrow_exception(failure_);
    return due;
  }

  std::vector<Write> take_writes() {
    const std::scoped_lock lock(mutex_);
    waiting_bytes_ = 0;
    changed_.notify_all();
    return std::exchange(waiting_, {});
  }

  void put_first(const std::unordered_set<catalog::ContentId>& contents) {
    if (contents.empty()) return;
    const std::scoped_lock lock(mutex_);
    std::ranges::stable_partition(
        untaken_, [&](std::size_t task) { return contents.contains(tasks_[task].content); });
  }

  bool has_finished() const { return finished_ == tasks_.size(); }

  double tasks_done() const {
    return std::accumulate(fractions_.begin(), fractions_.end(), static_cast<double>(finished_));
  }

 private:
  std::optional<std::size_t> take_task() {
    std::unique_lock lock(mutex_);
    if (untaken_.empty() || stopping_) return std::nullopt;
    const std::size_t task = untaken_.front();
    const Task* later =
        untaken_.size() > fractions_.size() ? &tasks_[untaken_[fractions_.size()]] : nullptr;
    untaken_.pop_front();
    lock.unlock();
    if (later != nullptr) read_ahead(*later);
    return task;
  }

  void serve(std::atomic<double>& fraction) {
    const Monitor monitor{.on_progress = [&](auto, double done, double) { fraction = done; },
                          .should_stop = [&] { return stopping_.load(); }};
    try {
      while (const auto task = take_task()) {
        // A file gets its share of the cores by size, so that one long video or huge raster uses
        // all.
        const auto share = static_cast<double>(tasks_[*task].bytes + 1) / (unread_bytes_ + 1);
        work_(*task, {static_cast<int>(std::ceil(share * cores_)), monitor,
                      [this](std::size_t bytes, Write write) { post(bytes, std::move(write)); }});
        fraction = 0;
        unread_bytes_ -= tasks_[*task].bytes;
        const std::scoped_lock lock(mutex_);
        if (++finished_ == tasks_.size()) changed_.notify_all();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  void post(std::size_t bytes, Write write) {
    std::unique_lock lock(mutex_);
    waiting_bytes_ += bytes;
    waiting_.push_back(std::move(write));
    if (waiting_bytes_ > kMostBytesWaiting) changed_.notify_all();
    changed_.wait(lock, [&] { return stopping_ || waiting_bytes_ <= kMostBytesWaiting; });
  }

  std::span<const Task> tasks_;
  int cores_;
  const std::function<void(std::size_t, const Bench&)>& work_;

  std::atomic<std::size_t> finished_ = 0;
  std::atomic<std::int64_t> unread_bytes_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::atomic<double>> fractions_;  // of the task that each thread is at

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::size_t> untaken_;
  std::vector<Write> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::exception_ptr failure_;

  std::vector<std::jthread> threads_;
};

void commit(Collection& collection, const std::vector<Write>& writes) {
  if (writes.empty()) return;
  Session session = collection.write();
  for (const Write& write : writes) write(session.database());
  session.commit();
}

}  // namespace

void work_through(Collection& collection, std::string_view stage, std::span<const Task> tasks,
                  const Monitor& monitor,
                  const std::function<void(std::size_t, const Bench&)>& work) {
  if (tasks.empty()) return;
  Crew crew(tasks, collection.threads(), work);
  bool has_finished = false;
  for (int interval = 1; !has_finished; ++interval) {
    crew.put_first(take_attention(collection));
    if (crew.wait() || interval % kIntervalsPerCommit == 0) {
      has_finished = crew.has_finished();
      commit(collection, crew.take_writes());
    }
    try {
      monitor.progress(stage, crew.tasks_done(), static_cast<double>(tasks.size()));
    } catch (...) {
      crew.stop();
      commit(collection, crew.take_writes());
      throw;
    }
  }
}

}  // namespace quadrat
