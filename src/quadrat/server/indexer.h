#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <thread>

#include "quadrat/commands/command.h"

namespace quadrat::server {

// Runs `index` in the background, one run at a time. Thread-safe.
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

  explicit Indexer(Collection& collection) : collection_(collection) {}
  ~Indexer();

  // Takes an `index` command whose options are assigned. False if a run is under way.
  bool start(std::unique_ptr<commands::Command> index);

  Progress progress() const;

  // Passes on, on the caller's thread, the progress and what was not yet told.
  void report_to(const Monitor& monitor);

 private:
  void run(commands::Command& index);

  Collection& collection_;
  mutable std::mutex mutex_;
  Progress progress_;
  std::vector<std::string> untold_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace quadrat::server
