#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "protocol/workers/failure.h"
#include "protocol/workers/process.h"
#include "quadrat/base/monitor.h"

namespace quadrat::workers {

// Runs jobs in worker processes, so that a decoder which crashes or hangs costs one job.
// Workers start on demand and are reused. Thread-safe.
class Pool {
 public:
  explicit Pool(int most_workers) : vacancies_(most_workers) {}

  // Has a worker answer one of protocol/requests, and blocks until it has. The job's progress and
  // warnings reach the monitor, and its errors are thrown again here, about the request's `path` or
  // `item` unless they name something else. A worker that dies, or is silent for
  // $QUADRAT_WORKER_TIMEOUT seconds (default 120), gives Lost.
  template <class Request>
  Request::Reply call(const Request& request, const Monitor& monitor = {}) {
    return exchange(Request::kName, subject_of(request), request, monitor, {})
        .template get<typename Request::Reply>();
  }

  // For a request that is answered in parts, so that memory does not grow with the answer.
  template <class Request>
  Request::Reply call(const Request& request, const Monitor& monitor,
                      const std::function<void(typename Request::Part)>& on_part) {
    const auto read_part = [&](const Json& part) { on_part(part.get<typename Request::Part>()); };
    return exchange(Request::kName, subject_of(request), request, monitor, read_part)
        .template get<typename Request::Reply>();
  }

 private:
  class Turn;

  static std::string subject_of(const auto& request) {
    if constexpr (requires { request.path; }) return request.path;
    if constexpr (requires { request.item; }) return to_string(request.item);
    return "";
  }

  Json exchange(std::string_view job, const std::string& subject, Json request,
                const Monitor& monitor, const std::function<void(const Json& part)>& on_part);

  std::mutex mutex_;
  std::condition_variable vacated_;
  int vacancies_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace quadrat::workers
