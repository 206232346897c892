#pragma once

// Works through files on all of a collection's threads, while the caller's thread writes what they
// find to the catalogue.

#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "quadrat/collection/collection.h"
#include "storage/catalog/analyses.h"

namespace quadrat {

struct Task {
  std::string path;
  std::int64_t bytes = 0;
  bool reads_ahead = true;
  catalog::ContentId content = 0;  // if known; what the user is looking at goes first
};

using Write = std::function<void(catalog::Database&)>;

// What a task is given to work with.
struct Bench {
  int threads;             // its share of the cores
  const Monitor& monitor;  // takes the task's progress, from 0 to 1
  // Has the write done, in the order of posting. Waits while too many bytes are waiting already.
  std::function<void(std::size_t bytes, Write)> post;
};

// Calls work(i, bench) for each task. Writes are committed about twice a second, and those that
// were posted before an interruption still are.
void work_through(Collection& collection, std::string_view stage, std::span<const Task> tasks,
                  const Monitor& monitor,
                  const std::function<void(std::size_t task, const Bench& bench)>& work);

}  // namespace quadrat
