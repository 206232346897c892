#include "protocol/workers/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <cerrno>

#include "base/json.h"

namespace quadrat::workers {
namespace {

// Far above any real message; a worker whose memory is corrupt must not exhaust ours.
constexpr std::uint64_t kLongestMessage = std::uint64_t{1} << 31;

bool receive_exactly(int socket, void* data, std::size_t size) {
  for (std::size_t done = 0; done < size;) {
    const auto count = recv(socket, static_cast<char*>(data) + done, size - done, MSG_WAITALL);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += count;
  }
  return true;
}

}  // namespace

bool Channel::send(const Json& message) {
  Bytes bytes(sizeof(std::uint64_t));
  Json::to_cbor(message, bytes);
  const std::uint64_t length = bytes.size() - sizeof length;
  std::memcpy(bytes.data(), &length, sizeof length);
  for (std::size_t done = 0; done < bytes.size();) {
    const auto count = ::send(socket_.get(), &bytes[done], bytes.size() - done, MSG_NOSIGNAL);
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) done += count;
  }
  return true;
}

std::optional<Json> Channel::receive() {
  std::uint64_t length = 0;
  if (!receive_exactly(socket_.get(), &length, sizeof length) || length > kLongestMessage) {
    return std::nullopt;
  }
  Bytes bytes(length);
  if (!receive_exactly(socket_.get(), bytes.data(), length)) return std::nullopt;
  Json message = Json::from_cbor(bytes, /*strict=*/true, /*allow_exceptions=*/false);
  if (!message.is_object()) return std::nullopt;
  return std::optional<Json>(std::in_place, std::move(message));
}

bool Channel::wait(std::chrono::milliseconds timeout) const {
  pollfd readable{.fd = socket_.get(), .events = POLLIN};
  return poll(&readable, 1, static_cast<int>(timeout.count())) > 0;
}

}  // namespace quadrat::workers
