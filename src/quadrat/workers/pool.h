#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <string_view>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "quadrat/base/monitor.h"
#include "quadrat/workers/process.h"

namespace quadrat::workers {

// The worker crashed or hung. The file may be to blame, or the machine, so it is worth a later try.
class Lost : public Error {
 public:
  using Error::Error;
};

// Runs jobs in worker processes, so that a decoder which crashes or hangs costs one job.
// Workers start on demand and are reused. Thread-safe.
class Pool {
 public:
  explicit Pool(int most_workers) : vacancies_(most_workers) {}

  // Blocks until the job is done. A job's Error or UsageError is thrown again here; a worker that
  // dies, or is silent for $QUADRAT_WORKER_TIMEOUT seconds (default 120), gives Lost, which names
  // the request's "path" or "item".
  Json call(std::string_view job, Json request, const Monitor& monitor = {},
            const std::function<void(const Json& part)>& on_part = {});

 private:
  class Turn;

  std::mutex mutex_;
  std::condition_variable vacated_;
  int vacancies_;
  std::vector<std::unique_ptr<Process>> idle_;
};

}  // namespace quadrat::workers
