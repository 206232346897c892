#include "operations/browse/stretch.h"

#include <algorithm>
#include <cmath>

#include "operations/analysis/describe.h"
#include "records/frame_times.h"

namespace quadrat {

Address stretch_of(Collection& collection, Address item, const Monitor& monitor) {
  constexpr double kAroundMoment = 5;  // seconds on each side
  item.region.reset();                 // a clip shows whole frames, also for a hit that is a tile
  if (!item.time || item.end) return item;
  const double moment = *item.time;
  item.time = std::max(0.0, moment - kAroundMoment);
  item.end = moment + kAroundMoment;
  if (!collection.exists()) return item;
  const auto content = stored_content(collection.read().database(), item.path, monitor);
  if (!content) return item;
  for (const Shot& shot : content->info.shots) {
    if (moment + kTimeTolerance < shot.start || moment + kTimeTolerance >= shot.end) continue;
    // Rounded inwards, so that no frame of another shot slips in.
    item.time = std::max(*item.time, std::ceil(1000 * shot.start - 1e-6) / 1000);
    item.end = std::min(*item.end, std::floor(1000 * shot.end + 1e-6) / 1000);
  }
  return item;
}

}  // namespace quadrat
