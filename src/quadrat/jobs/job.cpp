#include "quadrat/jobs/job.h"

namespace quadrat::jobs {
namespace {

JobTable& table() {
  static JobTable jobs;
  return jobs;
}

}  // namespace

Registration::Registration(JobTable jobs) { table().merge(jobs); }

const JobTable& registered_jobs() { return table(); }

}  // namespace quadrat::jobs
