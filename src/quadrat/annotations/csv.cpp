#include <cpl_csv.h>
#include <cpl_string.h>
#include <cpl_vsi_virtual.h>

#include "quadrat/annotations/annotations.h"
#include "quadrat/base/files.h"
#include "quadrat/base/text.h"

namespace quadrat::annotations {
namespace {

constexpr std::uint64_t kLargestTable = 16 << 20;

// Judged by the last line, since a title above the table has no separators.
std::string separator_of(std::string_view text) {
  text = text.substr(0, text.find_last_not_of("\r\n \x1A") + 1);
  const std::string last(text.substr(text.find_last_of("\r\n") + 1));
  const char separator = CSVDetectSeperator(last.c_str());
  return {separator == ' ' ? ',' : separator};
}

}  // namespace

std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& path) {
  Bytes bytes = read_file(path, kLargestTable);
  const std::string text(bytes.begin(), bytes.end());
  if (text.find('\0') != std::string::npos || CPLIsUTF8(text.c_str(), -1) == 0) {
    throw Error("{}: is not UTF-8 text; save it as \"CSV UTF-8\"", path.string());
  }
  const std::string separator = separator_of(text);
  const VSIVirtualHandleUniquePtr file(
      VSIFileFromMemBuffer(nullptr, bytes.data(), bytes.size(), 0));
  std::vector<std::vector<std::string>> rows;
  while (char** line =
             CSVReadParseLine3L(file.get(), kLargestTable, separator.c_str(),
                                /*bHonourStrings=*/true, /*bKeepLeadingAndClosingQuotes=*/false,
                                /*bMergeDelimiter=*/false, /*bSkipBOM=*/true)) {
    std::vector<std::string> cells;
    for (const char* cell : CPLStringList(line)) cells.emplace_back(trim(cell));
    const bool is_blank = cells.empty() || (cells.size() == 1 && cells[0].empty());
    const bool is_excel_hint = rows.empty() && !is_blank && cells[0].starts_with("sep=");
    if (!is_blank && !is_excel_hint) rows.push_back(cells);
  }
  return rows;
}

}  // namespace quadrat::annotations
