#pragma once

#include <string>

namespace quadrat::server {

// Starts $BROWSER, else the desktop's browser, and does not wait for it. False if there is none.
bool open_in_browser(std::string url);

}  // namespace quadrat::server
