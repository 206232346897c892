#pragma once

#include <chrono>
#include <string_view>

#include "quadrat/base/monitor.h"

namespace quadrat::cli {

// Standard error: progress, warnings and errors. On a terminal progress is a bar that redraws
// itself; in a log it is an occasional line.
class Terminal {
 public:
  Terminal();
  Terminal(const Terminal&) = delete;
  Terminal& operator=(const Terminal&) = delete;
  ~Terminal() { erase_bar(); }

  // It also stops the operation at Ctrl-C.
  Monitor monitor();

  void say(std::string_view message);
  void erase_bar();

  // Whether there is a person to ask, and what they answer to a question of yes or no.
  bool can_ask() const;
  bool ask(std::string_view question);
  bool ask_for_key(std::string_view question);  // needs no Enter

 private:
  using Clock = std::chrono::steady_clock;

  void show_progress(std::string_view stage, double done, double total);

  bool is_interactive_;
  bool has_bar_ = false;
  std::string stage_;
  Clock::time_point stage_start_;
  Clock::time_point last_shown_ = Clock::now();
};

}  // namespace quadrat::cli
