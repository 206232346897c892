#include "base/json.h"

#include "base/text.h"
#include "quadrat/base/error.h"

namespace quadrat {
namespace {

constexpr std::size_t kMostLevels = 64;
constexpr std::size_t kMostKeys = 4096;  // filling an ordered object with n keys takes n² steps

void make_utf8(Json& json) {
  if (auto* text = json.get_ptr<std::string*>()) *text = as_utf8(*text);
  if (json.is_structured()) {
    for (Json& child : json) make_utf8(child);
  }
}

// Not the parser's callback, with which an array of n objects takes n² steps.
void check_shape(std::string_view text, std::string_view source) {
  std::vector<std::size_t> keys;  // of each object or array that is open
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '[' || c == '{') keys.push_back(0);
    if (keys.size() > kMostLevels) {
      throw UsageError(About(std::string(source)), "is nested more than {} deep", kMostLevels);
    }
    if (keys.empty()) continue;
    if (c == ':' && ++keys.back() > kMostKeys) {
      throw UsageError(About(std::string(source)), "has an object of more than {} keys", kMostKeys);
    }
    if (c == ']' || c == '}') keys.pop_back();
  }
}

}  // namespace

void to_json(Json& json, const Size& value) { json = {value.width, value.height}; }
void from_json(const Json& json, Size& value) { value = {json.at(0), json.at(1)}; }

void to_json(Json& json, const Region& value) {
  json = {value.x, value.y, value.width, value.height};
}
void from_json(const Json& json, Region& value) {
  value = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

QUADRAT_DEFINE_JSON(Address, path, time, end, region, page)

std::string dump(Json json, int indent) {
  make_utf8(json);
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text, std::string_view source) {
  check_shape(text, source);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.…] cause"
    throw UsageError(About(std::string(source)), "is not JSON: {}",
                     message.substr(message.find(' ') + 1));
  }
}

}  // namespace quadrat
