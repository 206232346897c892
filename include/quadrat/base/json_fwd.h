#pragma once

#include <nlohmann/json_fwd.hpp>

namespace quadrat {

// Ordered, so that output keeps the order in which fields were written.
using Json = nlohmann::ordered_json;

}  // namespace quadrat
