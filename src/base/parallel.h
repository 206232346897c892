#pragma once

#include <cstddef>
#include <functional>

namespace quadrat {

// `requested`, or the number of cores that this process may use if it is 0.
int thread_count(int requested);

// Calls body(i) for every i below `count` on up to `threads` threads (0: all cores), the caller's
// among them. With one thread the calls are in order. The first exception is rethrown.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& body);

}  // namespace quadrat
