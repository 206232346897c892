#include "operations/pipeline/intake.h"

#include <fcntl.h>

#include <atomic>
#include <cmath>
#include <condition_variable>
#include <numeric>
#include <thread>

#include "base/files.h"
#include "operations/analysis/describe.h"
#include "protocol/workers/pool.h"
#include "storage/index/row_format.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

using Outcome = Reading::Outcome;

constexpr std::chrono::milliseconds kProgressInterval(100);
constexpr int kIntervalsPerBatch = 5;
constexpr std::size_t kMostBytesWaiting = std::size_t{32} << 20;

std::size_t bytes_in(const Record& record) {
  std::size_t bytes = 0;
  for (const Frame& frame : record.frames) bytes += frame.thumbnail.size();
  for (const TileRun& run : record.tiles) bytes += run.vectors.size() * sizeof(float);
  return bytes;
}

// Lets a slow drive fetch a file while the cores are busy with those before it.
void read_ahead([[maybe_unused]] const FoundFile& file) {
#ifdef POSIX_FADV_WILLNEED
  constexpr off_t kMostBytes = 64 << 20;
  if (!file.expected) return;
  const Descriptor opened(open(file.path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  posix_fadvise(opened.get(), 0, kMostBytes, POSIX_FADV_WILLNEED);
#endif
}

class Intake {
 public:
  Intake(Collection& collection, std::span<const FoundFile> files, const ExtractSettings& settings)
      : collection_(collection),
        files_(files),
        settings_(settings),
        recipe_(recipe_for(settings)),
        fractions_(std::min<std::size_t>(collection.threads(), files.size())) {
    for (const FoundFile& file : files) unread_bytes_ += file.stamp.size;
    for (auto& fraction : fractions_) threads_.emplace_back([&] { work(fraction); });
  }

  ~Intake() { stop(); }

  void stop() {
    {
      const std::scoped_lock lock(mutex_);
      stopping_ = true;
    }
    changed_.notify_all();
    threads_.clear();
  }

  // Waits a moment. True if the readings so far should be taken now.
  bool wait() {
    std::unique_lock lock(mutex_);
    const bool due = changed_.wait_for(lock, kProgressInterval, [&] {
      return failure_ || finished_ == files_.size() || waiting_bytes_ > kMostBytesWaiting;
    });
    if (failure_) std::rethrow_exception(failure_);
    return due;
  }

  std::vector<Reading> take() {
    const std::scoped_lock lock(mutex_);
    waiting_bytes_ = 0;
    changed_.notify_all();
    return std::exchange(waiting_, {});
  }

  double files_done() const {
    return std::accumulate(fractions_.begin(), fractions_.end(), static_cast<double>(finished_));
  }

 private:
  std::size_t threads() const { return fractions_.size(); }

  void work(std::atomic<double>& fraction) {
    const Monitor monitor{.on_progress = [&](auto, double done, double) { fraction = done; },
                          .should_stop = [&] { return stopping_.load(); }};
    try {
      for (std::size_t i = next_++; i < files_.size() && !stopping_; i = next_++) {
        if (i + threads() < files_.size()) read_ahead(files_[i + threads()]);
        Reading reading = read(files_[i], monitor);
        fraction = 0;
        unread_bytes_ -= files_[i].stamp.size;
        hand_over(std::move(reading));
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      changed_.notify_all();
    }
  }

  void hand_over(Reading reading) {
    std::unique_lock lock(mutex_);
    waiting_bytes_ += bytes_in(reading.record);
    waiting_.push_back(std::move(reading));
    if (++finished_ == files_.size() || waiting_bytes_ > kMostBytesWaiting) changed_.notify_all();
    changed_.wait(lock, [&] { return stopping_ || waiting_bytes_ <= kMostBytesWaiting; });
  }

  Reading read(const FoundFile& file, const Monitor& monitor) {
    Reading reading{.file = &file};
    // Most files with unknown names are neither picture nor video, which the decoders tell from
    // their first bytes; so they are hashed last.
    if (file.expected) attempt(reading, Outcome::unfinished, [&] { identify(reading, monitor); });
    if (reading.cause.empty() && !is_stored(reading.hash)) {
      attempt(reading, Outcome::refused, [&] { describe(reading, monitor); });
    }
    attempt(reading, Outcome::unfinished, [&] {
      if (reading.cause.empty() && reading.hash.empty()) identify(reading, monitor);
      if (stamp_of(file.path, file.may_have_sidecars) != file.stamp)
        throw Error("changed while it was read");
    });
    return reading;
  }

  static void attempt(Reading& reading, Outcome on_error, const std::function<void()>& step) {
    try {
      step();
    } catch (const workers::Unavailable&) {
      throw;
    } catch (const Error& error) {
      const bool lost = dynamic_cast<const workers::Lost*>(&error) != nullptr;
      reading.outcome = lost ? Outcome::unfinished : on_error;
      reading.cause = error.without(reading.file->path);
      reading.record = {};
    }
  }

  static void identify(Reading& reading, const Monitor& monitor) {
    reading.hash = identity_hash(reading.file->path, monitor, reading.file->may_have_sidecars);
  }

  bool is_stored(const std::string& hash) {
    const auto content = catalog::find_content(collection_.read().database(), hash);
    return content && content->recipe.satisfies(recipe_);
  }

  void describe(Reading& reading, const Monitor& monitor) {
    // A file gets its share of the cores by size, so that one long video or huge raster uses all.
    const auto share = static_cast<double>(reading.file->stamp.size + 1) / (unread_bytes_ + 1);
    const int threads = static_cast<int>(std::ceil(share * collection_.threads()));
    reading.record =
        describe_in_worker(collection_, reading.file->path, settings_, threads, monitor);
    reading.outcome = Outcome::described;
  }

  Collection& collection_;
  std::span<const FoundFile> files_;
  const ExtractSettings& settings_;
  catalog::Recipe recipe_;

  std::atomic<std::size_t> next_ = 0;
  std::atomic<std::size_t> finished_ = 0;
  std::atomic<std::int64_t> unread_bytes_ = 0;
  std::atomic<bool> stopping_ = false;
  std::vector<std::atomic<double>> fractions_;  // of the file that each thread is reading

  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<Reading> waiting_;
  std::size_t waiting_bytes_ = 0;
  std::exception_ptr failure_;

  std::vector<std::jthread> threads_;
};

}  // namespace

void read_files(Collection& collection, std::span<const FoundFile> files,
                const ExtractSettings& settings, const Monitor& monitor,
                const std::function<void(std::vector<Reading>)>& store) {
  Intake intake(collection, files, settings);
  std::size_t stored = 0;
  for (int interval = 1; stored < files.size(); ++interval) {
    if (intake.wait() || interval % kIntervalsPerBatch == 0) {
      std::vector<Reading> batch = intake.take();
      stored += batch.size();
      if (!batch.empty()) store(std::move(batch));
    }
    try {
      monitor.progress("Indexing", intake.files_done(), static_cast<double>(files.size()));
    } catch (...) {
      intake.stop();
      store(intake.take());
      throw;
    }
  }
}

}  // namespace quadrat
