#include "base/dates.h"

#include <date/date.h>
#include <fmt/chrono.h>

#include <algorithm>
#include <ctime>
#include <sstream>

#include "base/text.h"

namespace quadrat {

std::optional<std::int64_t> parse_date(std::string_view text) {
  std::string spelled(trim(text));
  if (spelled.ends_with('Z')) spelled.pop_back();  // dates are compared without their zones
  std::ranges::replace_if(
      spelled, [](char c) { return std::string_view("-/:.,").find(c) != std::string_view::npos; },
      ' ');
  if (spelled.size() > 10 && spelled[10] == 'T') spelled[10] = ' ';

  // Each format with the text that completes it to a whole date.
  constexpr std::pair<const char*, const char*> kFormats[] = {
      {"%Y %m %d %H %M %S", ""}, {"%Y %m %d %H %M", ""}, {"%Y %m %d", ""}, {"%Y %m %d", " 1"},
      {"%Y %m %d", " 1 1"},      {"%d %b %Y", ""},       {"%b %d %Y", ""}, {"%b %Y %d", " 1"}};
  constexpr date::sys_days kFirstPhotograph = date::year{1800} / 1 / 1;  // so 01/02/03 is refused
  for (const auto& [format, completion] : kFormats) {
    std::istringstream stream(spelled + completion);
    date::sys_seconds moment;
    date::from_stream(stream, format, moment);
    if (stream && stream.rdbuf()->in_avail() <= 0 && moment >= kFirstPhotograph) {
      return moment.time_since_epoch().count();
    }
  }
  return std::nullopt;
}

std::string format_date(std::int64_t date) {
  return fmt::format("{:%FT%T}", std::chrono::sys_seconds(std::chrono::seconds(date)));
}

std::int64_t local_date(std::int64_t unix_seconds) {
  const std::time_t time = unix_seconds;
  std::tm local{};
  return localtime_r(&time, &local) != nullptr ? unix_seconds + local.tm_gmtoff : unix_seconds;
}

}  // namespace quadrat
