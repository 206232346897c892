// Reading masks, polygons and tables.

#include "worker/annotations/annotations.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

requests::Truth read_mask(const requests::ReadMask& request, const Monitor& monitor) {
  return annotations::read_mask(request.path, request.picture, request.key, request.tile_size,
                                {.should_stop = monitor.should_stop});
}

requests::ReadFeatures::Reply read_features(const requests::ReadFeatures& request, const Monitor&) {
  return annotations::read_features(request.path, request.field);
}

requests::Truth burn_shapes(const requests::BurnShapes& request, const Monitor&) {
  return annotations::burn_shapes(request.shapes, request.path, request.tile_size);
}

requests::ReadCsv::Reply read_csv(const requests::ReadCsv& request, const Monitor&) {
  return annotations::read_csv(request.path, request.encoding);
}

const Registration kJobs(read_mask, read_features, burn_shapes, read_csv);

}  // namespace
}  // namespace quadrat::jobs
