#pragma once

#include <sys/types.h>

#include <string>

#include "protocol/workers/channel.h"
#include "quadrat/base/error.h"

namespace quadrat::workers {

// No worker can be started. Unlike a failed job, this is no fault of the file at hand.
class Unavailable : public Error {
 public:
  using Error::Error;
};

// A running quadrat-worker, which ends with this object.
class Process {
 public:
  Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  Channel& channel() { return channel_; }

  // After a fork, the child holds objects whose workers answer to its parent.
  bool is_inherited() const;

  // Ends the process if it still runs, and says how it ended: "Segmentation fault".
  std::string stop();

 private:
  pid_t parent_;
  pid_t pid_ = 0;
  Channel channel_{Descriptor()};
};

}  // namespace quadrat::workers
