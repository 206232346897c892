#pragma once

// The `skipped` of a result: the files that could not be read, each with its cause.

#include <string>

#include "base/json.h"
#include "base/text.h"

namespace quadrat::commands {

// Of anything with a `path` and a `reason`.
template <class Files>
Json skipped_as_json(const Files& files) {
  Json skipped = Json::array();
  for (const auto& file : files) skipped.push_back({{"path", file.path}, {"reason", file.reason}});
  return skipped;
}

inline std::string skipped_as_text(const Json& skipped) {
  std::string text;
  for (const Json& file : skipped) {
    text += fmt::format("Skipped {}: {}\n", as_printable(file["path"].get<std::string>()),
                        as_printable(file["reason"].get<std::string>()));
  }
  return text;
}

}  // namespace quadrat::commands
