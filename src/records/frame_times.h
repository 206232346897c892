#pragma once

#include <span>
#include <utility>

#include "quadrat/base/address.h"
#include "quadrat/records/record.h"

namespace quadrat {

// The numbers, from `first` to before `second`, of the frames that stand for an address's page,
// moment or stretch; all of them if it names none.
std::pair<int, int> frames_at(std::span<const Frame> frames, const Address& address);

// The page, the moment or the one picture that frame number `frame` is. Only a video needs
// `frames`.
Address frame_address(const std::filesystem::path& path, const MediaInfo& info,
                      std::span<const Frame> frames, int frame);

// Addresses give times to the millisecond.
inline constexpr double kTimeTolerance = 0.00051;

// Throws UsageError if the address names a time or a page that its file does not have.
void check_times(const Address& address, const MediaInfo& info);

}  // namespace quadrat
