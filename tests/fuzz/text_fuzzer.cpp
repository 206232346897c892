// Addresses, dates and JSON either parse or are refused, and what parses can be printed and read
// back.

#include <cstdlib>

#include "base/dates.h"
#include "base/json.h"
#include "base/text.h"
#include "quadrat/base/address.h"
#include "quadrat/base/error.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace quadrat;
  const std::string text(data, data + size);
  if (const auto date = parse_date(text); date && parse_date(format_date(*date)) != date)
    std::abort();
  try {
    dump(parse_json(text, "input"));
  } catch (const UsageError&) {  // NOLINT(bugprone-empty-catch): a refusal is a right answer
  }

  Address address;
  try {
    address = parse_address(text);
  } catch (const UsageError&) {
    return 0;
  }
  const std::string printed = to_string(address);
  if (!is_printable(printed) || to_string(parse_address(printed)) != printed) std::abort();
  return 0;
}
