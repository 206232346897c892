#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace quadrat {

// A failure that the user can act on. The message names the file or value, then the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The request itself is wrong: exit status 2, ValueError in Python, 400 over HTTP.
class UsageError : public Error {
 public:
  using Error::Error;
};

// The caller asked to stop. Not an Error, so that code which skips a failed file lets it through.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "interrupted"; }
};

}  // namespace quadrat
