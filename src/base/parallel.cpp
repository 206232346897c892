#include "base/parallel.h"

#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#ifdef QUADRAT_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace quadrat {
namespace {

// An order that TBB keeps between threads, told to ThreadSanitizer, which cannot see into it.
struct Order {
#ifdef QUADRAT_THREAD_SANITIZER
  void release() { __tsan_release(this); }
  void acquire() { __tsan_acquire(this); }
#else
  void release() {}
  void acquire() {}
#endif
};

template <class Action>
struct OnExit {
  ~OnExit() { action(); }
  Action action;
};
template <class Action>
OnExit(Action) -> OnExit<Action>;

}  // namespace

int thread_count(int requested) {
  return requested > 0 ? requested : tbb::info::default_concurrency();
}

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& body) {
  if (count <= 1 || thread_count(threads) == 1) {
    for (std::size_t i = 0; i < count; ++i) body(i);
    return;
  }
  tbb::task_arena arena(std::min(thread_count(threads), thread_count(0)));
  Order start;
  Order end;
  const auto call = [&](std::size_t i) {
    start.acquire();
    const OnExit finish{[&] { end.release(); }};
    body(i);
  };
  start.release();
  const OnExit join{[&] { end.acquire(); }};
  arena.execute([&] { tbb::parallel_for(std::size_t{0}, count, call); });
}

}  // namespace quadrat
