#pragma once

#include <atomic>
#include <functional>
#include <string_view>
#include <thread>

#include "quadrat/base/monitor.h"
#include "quadrat/base/parallel.h"

namespace quadrat::labeling {

// parallel_for with progress and cancellation, which only the calling thread attends to.
inline void run_steps(std::string_view stage, std::size_t count, int threads,
                      const Monitor& monitor, const std::function<void(std::size_t)>& step) {
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> done = 0;
  parallel_for(count, threads, [&](std::size_t i) {
    if (std::this_thread::get_id() == caller) monitor.progress(stage, done, count);
    step(i);
    ++done;
  });
}

}  // namespace quadrat::labeling
