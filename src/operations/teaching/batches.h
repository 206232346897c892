#pragma once

#include <algorithm>
#include <atomic>
#include <string_view>
#include <thread>
#include <vector>

#include "base/parallel.h"
#include "quadrat/base/monitor.h"

namespace quadrat::semantic {

// Calls produce(i, threads, monitor) for every i below `count`, a batch at a time on all threads,
// and gives each batch's results, in order, to `consume` on the caller's thread.
template <class Result>
void in_batches(std::string_view stage, std::size_t count, int threads, const Monitor& monitor,
                const auto& produce, const auto& consume) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> done = 0;
  std::atomic<bool> stopping = false;
  const Monitor relay{.should_stop = [&] {
    try {
      if (std::this_thread::get_id() == caller) monitor.progress(stage, done, count);
    } catch (...) {
      stopping = true;
      throw;
    }
    return stopping.load();
  }};

  const std::size_t batch = 8 * static_cast<std::size_t>(threads);
  for (std::size_t first = 0; first < count; first += batch) {
    std::vector<Result> results(std::min(batch, count - first));
    const int threads_each = std::max<int>(threads / results.size(), 1);
    parallel_for(results.size(), threads, [&](std::size_t i) {
      relay.check();
      results[i] = produce(first + i, threads_each, relay);
      ++done;
    });
    consume(std::move(results));
  }
}

}  // namespace quadrat::semantic
