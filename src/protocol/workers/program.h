#pragma once

#include <string>

namespace quadrat::workers {

// Where `cmake --install` put the worker. The CMake package sets it in the programs that link it.
extern constinit const char* installed_worker;

// The first that there is of: $QUADRAT_WORKER, the quadrat-worker beside this program or library,
// the installed one, and the bare name, to be looked for on PATH.
std::string worker_program();

}  // namespace quadrat::workers
