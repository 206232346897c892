#pragma once

// What the jobs on pictures share: reading a request's `item` and `settings`.

#include <memory>

#include "quadrat/extract/describe.h"
#include "quadrat/jobs/job.h"

namespace quadrat::jobs {

ExtractSettings settings_of(const Json& request);

// The picture or moment that an address names, and the part of it.
struct OpenItem {
  std::shared_ptr<media::PixelSource> source;
  Region region;
};

// The last item stays open, since a viewer asks for many parts of one picture. While it is read,
// signs of life go to `send`, which must last as long as the job.
OpenItem open_item(const Json& address, const ExtractSettings& settings, const Send& send);

// The job, with the name of the request's item in front of any cause of failure.
Json naming_item(Job job, const Json& request, const Send& send);

template <Job kJob>
Json naming_item(const Json& request, const Send& send) {
  return naming_item(kJob, request, send);
}

}  // namespace quadrat::jobs
