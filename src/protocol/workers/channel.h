#pragma once

#include <chrono>
#include <optional>

#include "base/files.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat::workers {

// The descriptor on which a worker finds its end of the channel.
inline constexpr int kWorkerDescriptor = 3;

// Messages over a stream socket, each a 64-bit length and that many bytes of CBOR.
//
// A worker first sends {"version"}. To each {"job", "request"} it answers with any number of
// {"part"}, {"progress"}, {"warning"} and empty messages, which show that it is alive; then with
// {"result"} or {"failure"}.
class Channel {
 public:
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}

  // False if the other end has gone.
  bool send(const Json& message);

  // Empty if the other end has gone.
  std::optional<Json> receive();

  // Whether receive() has something to read, or will report that the other end has gone.
  bool wait(std::chrono::milliseconds timeout) const;

 private:
  Descriptor socket_;
};

}  // namespace quadrat::workers
