#pragma once

// Text crosses as the file system's bytes, so that a name which is not UTF-8 survives both ways.

#include <nanobind/nanobind.h>

#include "base/json.h"

namespace quadrat::python {

nanobind::object text_of(std::string_view bytes);

// Takes None, bool, int, float, str, and lists and dictionaries of those.
Json json_of(nanobind::handle value);

// Objects become `dict_type`, a subclass of dict, if one is given.
nanobind::object object_of(const Json& json, nanobind::handle dict_type = {});

}  // namespace quadrat::python
