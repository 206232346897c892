#pragma once

#include <memory>

#include "worker/analysers/describe.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {

// The picture or moment that an address names, and the part of it.
struct OpenItem {
  std::shared_ptr<media::PixelSource> source;
  Region region;
};

// The last item stays open, since a viewer asks for many parts of one picture. The monitor must
// last as long as the job.
OpenItem open_item(const Address& item, const ExtractSettings& settings, const Monitor& monitor);

}  // namespace quadrat::jobs
