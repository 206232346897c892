#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

JobTable& table() {
  static JobTable jobs;
  return jobs;
}

}  // namespace

void Registration::add_job(std::string_view name, Job job) { table()[name] = std::move(job); }

const JobTable& registered_jobs() { return table(); }

}  // namespace quadrat::jobs
