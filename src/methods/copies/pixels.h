#pragma once

// The grey pictures, and the maps between them, that this module shares with `landmarks`.

#include "methods/landmarks/channel.h"

namespace quadrat::copies {

using landmarks::Affine;
using landmarks::Channel;
using landmarks::channel_of;
using landmarks::from_pixels;
using landmarks::kBlueness;
using landmarks::kLuma;
using landmarks::kRedness;
using landmarks::median;
using landmarks::Mixture;
using landmarks::Point;

}  // namespace quadrat::copies
