#include <cpl_csv.h>
#include <cpl_string.h>
#include <cpl_vsi_virtual.h>
#include <glib.h>

#include <cstring>
#include <memory>

#include "base/files.h"
#include "base/text.h"
#include "worker/annotations/annotations.h"

namespace quadrat::annotations {
namespace {

constexpr std::uint64_t kLargestTable = 16 << 20;

std::string read_text(const std::filesystem::path& path, const std::string& encoding) {
  const Bytes bytes = read_file(path, kLargestTable);
  if (bytes.empty()) throw Error(About(path), "is empty");
  gsize read = 0;
  gsize written = 0;
  GError* error = nullptr;
  const std::unique_ptr<char, decltype(&g_free)> text(
      g_convert(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes), "UTF-8",
                encoding.c_str(), &read, &written, &error),
      g_free);
  const bool is_unknown =
      g_error_matches(error, G_CONVERT_ERROR, G_CONVERT_ERROR_NO_CONVERSION) != 0;
  g_clear_error(&error);
  if (is_unknown) throw UsageError("encoding: '{}' is not known", as_printable(encoding));
  if (!text || read < bytes.size() || std::strlen(text.get()) < written) {
    throw Error(About(path),
                "is not {} text; save it as \"CSV UTF-8\", or say what it is with --encoding: "
                "Excel's \"CSV\" is often windows-1252, and its \"Unicode Text\" is utf-16",
                encoding);
  }
  return text.get();
}

// Judged by the last line that has one, since a title above the table may hold a comma.
std::string separator_of(std::string_view text) {
  text = text.substr(0, text.find_first_of("\r\n", text.find_last_of(",;\t")));
  const std::string last(text.substr(text.find_last_of("\r\n") + 1));
  const char separator = CSVDetectSeperator(last.c_str());
  return {separator == ' ' ? ',' : separator};
}

}  // namespace

std::vector<std::vector<std::string>> read_csv(const std::filesystem::path& path,
                                               const std::string& encoding) {
  std::string text = read_text(path, encoding);
  const std::string separator = separator_of(text);
  const VSIVirtualHandleUniquePtr file(
      VSIFileFromMemBuffer(nullptr, reinterpret_cast<GByte*>(text.data()), text.size(), 0));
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
