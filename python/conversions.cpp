#include "conversions.h"

#include <unordered_map>

namespace nb = nanobind;

namespace quadrat::python {
namespace {

std::string bytes_of(nb::handle text) {
  const auto bytes = nb::steal<nb::bytes>(PyUnicode_EncodeFSDefault(text.ptr()));
  if (!bytes.is_valid()) throw nb::python_error();
  return {bytes.c_str(), bytes.size()};
}

// The entries of a list have the same keys, which are decoded and hashed once.
using Keys = std::unordered_map<std::string_view, nb::object>;

nb::object convert(const Json& json, nb::handle dict_type, Keys& keys) {
  if (json.is_boolean()) return nb::bool_(json.get<bool>());
  if (json.is_number_integer()) return nb::int_(json.get<std::int64_t>());
  if (json.is_number()) return nb::float_(json.get<double>());
  if (json.is_string()) return text_of(json.get_ref<const std::string&>());
  if (json.is_binary()) return nb::bytes(json.get_binary().data(), json.get_binary().size());
  if (json.is_array()) {
    nb::list list;
    for (const Json& child : json) list.append(convert(child, dict_type, keys));
    return list;
  }
  if (json.is_null()) return nb::none();
  nb::dict dict = dict_type ? nb::cast<nb::dict>(dict_type()) : nb::dict();
  for (const auto& [key, child] : json.get_ref<const Json::object_t&>()) {
    nb::object& text = keys[key];
    if (!text.is_valid()) text = text_of(key);
    dict[text] = convert(child, dict_type, keys);
  }
  return dict;
}

}  // namespace

nb::object text_of(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), bytes.size()));
}

Json json_of(nb::handle value) {
  if (value.is_none()) return nullptr;
  if (nb::isinstance<nb::bool_>(value)) return nb::cast<bool>(value);
  if (nb::isinstance<nb::str>(value)) return bytes_of(value);
  if (std::int64_t whole = 0; nb::try_cast(value, whole, /*convert=*/false)) return whole;
  if (nb::isinstance<nb::dict>(value)) {
    Json object = Json::object();
    for (const auto [key, child] : nb::borrow<nb::dict>(value))
      object[bytes_of(key)] = json_of(child);
    return object;
  }
  if (nb::isinstance<nb::list>(value)) {
    Json array = Json::array();
    for (const nb::handle child : value) array.push_back(json_of(child));
    return array;
  }
  return nb::cast<double>(value);
}

nb::object object_of(const Json& json, nb::handle dict_type) {
  Keys keys;
  return convert(json, dict_type, keys);
}

}  // namespace quadrat::python
