#pragma once

#include <atomic>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

#include "base/json.h"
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
    Json options = Json::object();      // of the last run, with which it can be tried again
    Json result;                        // of the last run; null unless it came to its end
  };

  using Run = std::function<Json(const Monitor&)>;

  ~Indexer();

  // Refuses if a run is under way. The run goes on whether or not its result is awaited.
  std::future<Json> start(Run run, Json options = Json::object());

  // Asks the run to end, without waiting for that. What it has stored is kept.
  void stop() { stopping_ = true; }

  Progress progress() const;

  // Passes on, on the caller's thread, the progress and what was not yet told.
  void report_to(const Monitor& monitor);

 private:
  Json watch(const Run& run);
  void finish(Json result, const std::string& failure = "");

  mutable std::mutex mutex_;
  Progress progress_;
  std::vector<std::string> untold_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace quadrat::server
