#pragma once

// Who may ask: a page of this server's own origin or a local script, holding the token.

#include <atomic>
#include <string>

#include "app/server/http.h"

namespace quadrat::server {

// Refuses a foreign Host, as DNS rebinding would send, and a foreign Origin.
void require_local(const Request& request);

// Forbids the page to load from, send to or be framed by anything but this server.
void add_safety_headers(Response& response);

// No cookie carries the token: browsers would send it to every other port of this machine.
class Access {
 public:
  Access();

  const std::string& token() const { return token_; }

  // In "Authorization: Bearer …" or "?token=…".
  void require_token(const Request& request) const;

  // Stands in for the token on the browser's command line, which other users can read.
  const std::string& ticket() const { return ticket_; }

  // True once, for the right ticket.
  bool redeem(std::string_view ticket);

 private:
  std::string token_;
  std::string ticket_;
  std::atomic<bool> is_redeemed_ = false;
};

}  // namespace quadrat::server
