#pragma once

#include <nanobind/nanobind.h>

#include "quadrat/base/monitor.h"

namespace quadrat::python {

// For work that runs without the GIL: stops it when Python has a signal, such as Ctrl-C, pending.
// It takes the GIL at most every few milliseconds, so it may be asked often.
Monitor interruptible();

void bind_collection(nanobind::module_& module);
void bind_shards(nanobind::module_& module);
void bind_vector_index(nanobind::module_& module);

}  // namespace quadrat::python
