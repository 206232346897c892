#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "quadrat/base/error.h"

namespace quadrat {

// How a long operation reports to its caller and learns that it should stop. Every hook is
// optional. An operation calls them only on the thread that started it.
struct Monitor {
  std::function<void(std::string_view stage, double done, double total)> on_progress;
  std::function<void(const std::string& message)> on_warning;
  std::function<bool()> should_stop;
  // Told what is about to be destroyed, before any of it is. It throws to prevent that.
  std::function<void(const std::string& loss)> on_loss;

  void check() const {
    if (should_stop && should_stop()) throw Cancelled();
  }

  // `total` is 0 while unknown. Throws Cancelled if the caller wants to stop.
  void progress(std::string_view stage, double done, double total) const {
    if (on_progress) on_progress(stage, done, total);
    check();
  }

  void warn(const std::string& message) const {
    if (on_warning) on_warning(message);
  }

  // For whatever would destroy marks, or much of a collection: "this erases 12 marks".
  void announce_loss(const std::string& loss) const {
    if (on_loss) on_loss(loss);
  }
};

}  // namespace quadrat
