#pragma once

#include <string_view>

namespace quadrat {

// The build reads it from here.
inline constexpr std::string_view kVersion = "0.2.0";

}  // namespace quadrat
