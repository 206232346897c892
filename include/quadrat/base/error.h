#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace quadrat {

// The file, item or option that an error concerns.
struct About {
  explicit About(std::string subject) : subject(std::move(subject)) {}
  std::string subject;
};

// A failure that the user can act on. The message names the file or value, then the cause.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : Error(About(""), format, std::forward<Args>(args)...) {}

  template <class... Args>
  Error(const About& about, fmt::format_string<Args...> cause, Args&&... args)
      : std::runtime_error(about.subject + (about.subject.empty() ? "" : ": ") +
                           fmt::format(cause, std::forward<Args>(args)...)),
        subject_size_(about.subject.size()) {}

  // The two parts of the message. The subject is empty unless the error was made with About.
  std::string_view subject() const { return {what(), subject_size_}; }
  std::string_view cause() const { return what() + (subject_size_ > 0 ? subject_size_ + 2 : 0); }

  // The message, for a place that already shows `shown`.
  std::string without(std::string_view shown) const {
    return subject() == shown ? std::string(cause()) : what();
  }

 private:
  std::size_t subject_size_;
};

// The operating system refused something.
class SystemError : public Error {
 public:
  SystemError(const About& about, std::error_code code)
      : Error(about, "{}", code.message()), code_(code) {}

  std::error_code code() const { return code_; }

 private:
  std::error_code code_;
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
