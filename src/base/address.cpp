#include "quadrat/base/address.h"

#include <cmath>

#include "base/files.h"
#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat {
namespace {

constexpr std::string_view kFileScheme = "file://";
constexpr double kLargest = 1 << 30;  // of whole numbers

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

// "12.5", "01:30" or "1:02:03.5".
double parse_seconds(std::string_view text) {
  const auto parts = split(text, ':');
  double seconds = 0;
  for (const auto part : parts) {
    const auto value = parse_number(part);
    if (!value || *value < 0 || parts.size() > 3) {
      throw UsageError("'{}' is not a time such as 12.5 or 1:02:03", text);
    }
    seconds = seconds * 60 + *value;
  }
  if (!std::isfinite(seconds)) throw UsageError("the time '{}' is too large", text);
  return seconds;
}

void parse_times(std::string_view text, Address& address) {
  const auto times = split(without_prefix(text, "npt:"), ',');
  if (times.size() > 2) throw UsageError("t= takes a time, or a start and an end");
  const bool is_range = times.size() == 2;
  address.time = is_range && times[0].empty() ? 0 : parse_seconds(times[0]);
  address.end = is_range ? std::optional(parse_seconds(times[1])) : std::nullopt;
  if (is_range && *address.end <= *address.time)
    throw UsageError("the range ends before it starts");
}

Region parse_region(std::string_view text) {
  const auto parts = split(without_prefix(text, "pixel:"), ',');
  std::vector<int> values;
  for (const auto part : parts) {
    const auto value = parse_number(part);
    if (!value || *value < 0 || *value >= kLargest || *value != std::floor(*value)) break;
    values.push_back(static_cast<int>(*value));
  }
  if (parts.size() != 4 || values.size() != 4 || values[2] == 0 || values[3] == 0) {
    throw UsageError("xywh= takes left, top, width and height in whole pixels, as in 0,0,64,64");
  }
  return {values[0], values[1], values[2], values[3]};
}

int parse_page(std::string_view text) {
  const auto page = parse_number(text);
  if (!page || *page < 1 || *page >= kLargest || *page != std::floor(*page)) {
    throw UsageError("page= takes a whole number, and the first page is 1");
  }
  return static_cast<int>(*page);
}

void parse_fragment(std::string_view fragment, Address& address) {
  for (const auto part : split(fragment, '&')) {
    if (part.starts_with("t=")) {
      parse_times(part.substr(2), address);
    } else if (part.starts_with("xywh=")) {
      address.region = parse_region(part.substr(5));
    } else if (part.starts_with("page=")) {
      address.page = parse_page(part.substr(5));
    } else {
      throw UsageError("'{}' is neither t= nor xywh= nor page=", part);
    }
  }
}

// To the millisecond, without trailing zeros.
std::string format_seconds(double seconds) {
  std::string text = fmt::format("{:.3f}", seconds);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

}  // namespace

Address parse_address(std::string_view text) {
  if (text.empty()) throw UsageError("an item's name is empty");
  const bool is_uri = text.starts_with(kFileScheme);
  const auto path_of = [&](std::string_view name) {
    return absolute_path(is_uri ? percent_decode(name.substr(kFileScheme.size())) : name);
  };

  const auto hash = text.rfind('#');
  const auto fragment = hash == std::string_view::npos ? "" : text.substr(hash + 1);
  std::error_code ignored;
  if (!(fragment.starts_with("t=") || fragment.starts_with("xywh=") ||
        fragment.starts_with("page=")) ||
      std::filesystem::exists(path_of(text), ignored)) {
    return {.path = path_of(text)};
  }

  Address address{.path = path_of(text.substr(0, hash))};
  try {
    parse_fragment(fragment, address);
  } catch (const UsageError& error) {
    throw UsageError("{}: {}", text, error.what());
  }
  return address;
}

std::string to_string(const Address& address) {
  std::string text = address.path.string();
  if (!is_printable(text)) text = std::string(kFileScheme) + percent_encode(text);
  char separator = '#';
  const auto add = [&](const std::string& part) { text += std::exchange(separator, '&') + part; };
  if (address.page) add(fmt::format("page={}", *address.page));
  if (address.time) add("t=" + format_seconds(*address.time));
  if (address.end) text += "," + format_seconds(*address.end);
  if (const auto& r = address.region) {
    add(fmt::format("xywh={},{},{},{}", r->x, r->y, r->width, r->height));
  }
  return text;
}

}  // namespace quadrat
