#include "base/text.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>

namespace quadrat {
namespace {

const utf8proc_uint8_t* as_bytes(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

bool is_control(int code_point) { return utf8proc_category(code_point) == UTF8PROC_CATEGORY_CC; }

// Writes as %XX each byte that is not UTF-8, and each character that `needs_escape` selects.
std::string escape(std::string_view text, bool (*needs_escape)(int code_point)) {
  const auto is_never_escaped = [](char c) { return c > '%' && c <= '~'; };
  std::string escaped;
  while (true) {
    const std::string_view plain(text.begin(), std::ranges::find_if_not(text, is_never_escaped));
    escaped += plain;
    text.remove_prefix(plain.size());
    if (text.empty()) break;
    utf8proc_int32_t code_point = 0;
    const auto length = utf8proc_iterate(as_bytes(text), std::ssize(text), &code_point);
    const auto character = text.substr(0, length > 0 ? length : 1);
    if (length > 0 && !needs_escape(code_point)) {
      escaped += character;
    } else {
      for (const unsigned char byte : character) escaped += fmt::format("%{:02X}", byte);
    }
    text.remove_prefix(character.size());
  }
  return escaped;
}

}  // namespace

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view kSpace = " \t\r\n";
  const auto first = text.find_first_not_of(kSpace);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kSpace) - first + 1);
}

std::string fold_case(std::string_view text) {
  const std::string valid = as_printable(text);
  const std::unique_ptr<utf8proc_uint8_t, void (*)(void*)> folded(
      utf8proc_NFKC_Casefold(as_bytes(valid)), std::free);
  if (!folded) throw std::bad_alloc();
  return reinterpret_cast<const char*>(folded.get());
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

bool is_printable(std::string_view text) { return as_printable(text).size() == text.size(); }

std::string as_utf8(std::string_view text) {
  return escape(text, [](int) { return false; });
}

std::string as_printable(std::string_view text) { return escape(text, is_control); }

std::string percent_encode(std::string_view text) {
  return escape(text, [](int c) { return is_control(c) || c == '%' || c == '#' || c == ' '; });
}

std::string percent_decode(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 3 && text[0] == '%' &&
                           std::from_chars(&text[1], &text[1] + 2, byte, 16).ptr == &text[1] + 2;
    decoded += is_escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(is_escape ? 3 : 1);
  }
  return decoded;
}

std::string csv_text(std::string_view text) {
  std::string field = text.find_first_of("=+-@\t\r") == 0 ? "'" : "";
  for (const char c : as_utf8(text)) field.append(c == '"' ? 2 : 1, c);
  return field.find_first_of(",;\"\t\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string count_of(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", fmt::group_digits(count), noun, count == 1 ? "" : "s");
}

}  // namespace quadrat
