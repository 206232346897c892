#pragma once

#include <span>
#include <utility>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"

namespace quadrat {

// The numbers, from `first` to before `second`, of the frames that stand for an address's moment or
// stretch; all of them if it has no time.
std::pair<int, int> frames_at(std::span<const Frame> frames, const Address& address);

// Addresses give times to the millisecond.
inline constexpr double kTimeTolerance = 0.00051;

// Throws UsageError if the address names a time that its file does not have.
void check_times(const Address& address, const MediaInfo& info);

}  // namespace quadrat
