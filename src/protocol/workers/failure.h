#pragma once

// How an error crosses from a worker to its parent.

#include <string>

#include "quadrat/base/error.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat::workers {

// The worker crashed, hung or ran out of something. The file may be to blame, or the machine, so it
// is worth a later try.
class Lost : public Error {
 public:
  using Error::Error;
};

// Describes the exception that is being handled.
Json current_failure();

// Throws what current_failure() described. An error that named nothing is about `subject`.
[[noreturn]] void throw_failure(const Json& failure, const std::string& subject);

}  // namespace quadrat::workers
