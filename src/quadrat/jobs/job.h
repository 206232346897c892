#pragma once

#include <functional>
#include <map>
#include <string>

#include "quadrat/base/json.h"

namespace quadrat::jobs {

// Sends a part of the answer ahead of the result. Any part also shows that the job is alive.
using Send = std::function<void(Json part)>;

// What a worker can be asked to do. It reports failure by throwing.
using Job = Json (*)(const Json& request, const Send& send);

using JobTable = std::map<std::string, Job, std::less<>>;

// Each file of this folder adds its jobs by defining one of these at namespace scope:
//   const Registration kJobs({{"describe", describe}});
struct Registration {
  explicit Registration(JobTable jobs);
};

const JobTable& registered_jobs();

}  // namespace quadrat::jobs
