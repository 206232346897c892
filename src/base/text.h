#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace quadrat {

// Never empty: text without the separator is one part.
std::vector<std::string_view> split(std::string_view text, char separator);

std::string_view trim(std::string_view text);

// Unicode case folding, for comparing names that people type.
std::string fold_case(std::string_view text);

// A finite number that fills the text, apart from spaces around it.
std::optional<double> parse_number(std::string_view text);

// Whether the text is valid UTF-8 and free of control characters.
bool is_printable(std::string_view text);

// The text with bytes that are not UTF-8 written as %XX.
std::string as_utf8(std::string_view text);

// Like as_utf8, and control characters too, so that a file's name cannot steer a terminal.
std::string as_printable(std::string_view text);

// For the path of a URI.
std::string percent_encode(std::string_view text);
std::string percent_decode(std::string_view text);

// A field of a CSV file. Text that a spreadsheet would run as a formula gets a leading apostrophe.
std::string csv_text(std::string_view text);

// "1 file", "2,100 files".
std::string count_of(std::size_t count, std::string_view noun);

}  // namespace quadrat
