#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <string_view>
#include <thread>

#include "base/parallel.h"
#include "quadrat/base/monitor.h"

namespace quadrat {

// Like parallel_for, but body(i, monitor) gets `monitor` on the calling thread and a silent one on
// the others, which says stop once any thread has thrown.
template <class Body>
void monitored_for(std::size_t count, int threads, const Monitor& monitor, const Body& body) {
  std::atomic<bool> failed = false;
  const Monitor silent{.should_stop = [&] { return failed.load(); }};
  const std::thread::id caller = std::this_thread::get_id();
  std::atomic<std::size_t> next = 0;
  const std::size_t workers = count <= 1 ? 1 : std::min<std::size_t>(count, thread_count(threads));
  parallel_for(workers, threads, [&](std::size_t) {
    const Monitor& own = std::this_thread::get_id() == caller ? monitor : silent;
    try {
      for (std::size_t i = next++; i < count; i = next++) {
        own.check();
        body(i, own);
      }
    } catch (...) {
      next = count;
      if (!failed.exchange(true)) throw;  // the first is the cause of the others
    }
  });
}

// Like parallel_for, with progress and cancellation, which only the calling thread attends to.
template <class Step>
void run_steps(std::string_view stage, std::size_t count, int threads, const Monitor& monitor,
               const Step& step) {
  std::atomic<std::size_t> done = 0;
  monitored_for(count, threads, monitor, [&](std::size_t i, const Monitor& own) {
    own.progress(stage, static_cast<double>(done), static_cast<double>(count));
    step(i);
    ++done;
  });
}

}  // namespace quadrat
