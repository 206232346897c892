#pragma once

#include <string>

#include "quadrat/base/json_fwd.h"
#include "quadrat/semantic/labellers.h"

namespace quadrat::commands {

const char* name_of(LabellerKind kind);

// A labeller's name, classes and held-out accuracy.
Json report_on(const semantic::StoredLabeller& labeller);
std::string report_as_text(const Json& report);

}  // namespace quadrat::commands
