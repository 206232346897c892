#pragma once

// JSON forms of the base types. Files that only pass a Json along include json_fwd.h instead.

#include <cstring>
#include <nlohmann/json.hpp>
#include <span>

#include "quadrat/base/address.h"
#include "quadrat/base/json_fwd.h"

namespace quadrat {

// Numbers as one binary value, for CBOR between processes and in the catalogue.
template <class T>
Json pack(const std::vector<T>& values) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
  return Json::binary(Bytes(bytes, bytes + values.size() * sizeof(T)));
}

template <class T>
std::vector<T> unpack(const Json& json) {
  const Bytes& bytes = json.get_binary();
  std::vector<T> values(bytes.size() / sizeof(T));
  if (!values.empty()) std::memcpy(values.data(), bytes.data(), values.size() * sizeof(T));
  return values;
}

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
// Out of line, so that each is compiled once.
#define QUADRAT_DECLARE_JSON(Type)             \
  void to_json(Json& json, const Type& value); \
  void from_json(const Json& json, Type& value)

// Objects with one key for each field listed; a missing key leaves the field's default.
#define QUADRAT_DEFINE_JSON(Type, ...)                                               \
  void to_json(Json& nlohmann_json_j, const Type& nlohmann_json_t) {                 \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(QUADRAT_WRITE_JSON_FIELD, __VA_ARGS__)) \
  }                                                                                  \
  void from_json(const Json& nlohmann_json_j, Type& nlohmann_json_t) {               \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(QUADRAT_READ_JSON_FIELD, __VA_ARGS__))  \
  }
#define QUADRAT_READ_JSON_FIELD(field) read_field(nlohmann_json_j, #field, nlohmann_json_t.field);
#define QUADRAT_WRITE_JSON_FIELD(field) write_field(nlohmann_json_j, #field, nlohmann_json_t.field);
// NOLINTEND(bugprone-macro-parentheses)

template <class T>
void read_field(const Json& json, const char* key, T& field) {
  if (const auto found = json.find(key); found != json.end()) found->get_to(field);
}

inline void read_field(const Json& json, const char* key, Bytes& field) {
  if (const auto found = json.find(key); found != json.end()) field = found->get_binary();
}

template <class T>
void write_field(Json& json, const char* key, const T& field) {
  json[key] = field;
}

inline void write_field(Json& json, const char* key, const Bytes& field) {
  json[key] = Json::binary(field);
}

template <class T>
void read_field(const Json& json, const char* key, std::optional<T>& field) {
  if (const auto found = json.find(key); found != json.end() && !found->is_null()) {
    field = found->get<T>();
  }
}

QUADRAT_DECLARE_JSON(Size);    // [width, height]
QUADRAT_DECLARE_JSON(Region);  // [x, y, width, height]
QUADRAT_DECLARE_JSON(Address);

// Text for people and other programs. Strings that are not UTF-8 are written by as_utf8.
std::string dump(Json json, int indent = -1);

// Parses text from outside. Throws UsageError, naming `source`, if it is malformed or too deep.
Json parse_json(std::string_view text, std::string_view source);

}  // namespace quadrat
