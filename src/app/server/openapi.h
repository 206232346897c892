#pragma once

#include "quadrat/base/json_fwd.h"

namespace quadrat::server {

// openapi.json, with a path added for each offered command from the options that it declares.
Json openapi_document();

}  // namespace quadrat::server
