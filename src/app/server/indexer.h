#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "quadrat/base/monitor.h"

namespace quadrat::server {

// Runs the commands that index in the background, one at a time. Thread-safe.
class Indexer {
 public:
  struct Progress {
    bool running = false;
    std::string stage;
    double done = 0;
    double total = 0;                   // 0 while unknown
    std::string error;                  // that ended the last run
    std::vector<std::string> warnings;  // the first few of the last run
  };

  using Run = std::function<Json(const Monitor&)>;

  ~Indexer();

  // Refuses if a run is under way. The run goes on whether or not its result is awaited.
  std::future<Json> start(Run run);

  Progress progress() const;

  // Passes on, on the caller's thread, the progress and what was not yet told.
  void report_to(const Monitor& monitor);

 private:
  Json watch(const Run& run);
  void finish(const std::string& failure);

  mutable std::mutex mutex_;
  Progress progress_;
  std::vector<std::string> untold_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace quadrat::server
