#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "bindings.h"
#include "quadrat/base/json.h"
#include "quadrat/commands/command.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

// Text crosses as the file system's bytes, so that a name which is not UTF-8 survives both ways.
std::string bytes_of(nb::handle text) {
  const auto bytes = nb::steal<nb::bytes>(PyUnicode_EncodeFSDefault(text.ptr()));
  if (!bytes.is_valid()) throw nb::python_error();
  return {bytes.c_str(), bytes.size()};
}

nb::object text_of(std::string_view bytes) {
  return nb::steal(PyUnicode_DecodeFSDefaultAndSize(bytes.data(), std::ssize(bytes)));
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

nb::object object_of(const Json& json) {
  if (json.is_boolean()) return nb::bool_(json.get<bool>());
  if (json.is_number_integer()) return nb::int_(json.get<std::int64_t>());
  if (json.is_number()) return nb::float_(json.get<double>());
  if (json.is_string()) return text_of(json.get_ref<const std::string&>());
  if (json.is_binary()) return nb::bytes(json.get_binary().data(), json.get_binary().size());
  if (json.is_array()) {
    nb::list list;
    for (const Json& child : json) list.append(object_of(child));
    return list;
  }
  if (json.is_null()) return nb::none();
  nb::dict dict;
  for (const auto& [key, child] : json.items()) dict[text_of(key)] = object_of(child);
  return dict;
}

nb::object call(Collection& collection, const std::string& name, const nb::dict& options,
                const nb::object& progress) {
  const Json arguments = json_of(options);
  Monitor monitor = interruptible();
  if (!progress.is_none()) {
    monitor.on_progress = [&](std::string_view stage, double done, double total) {
      const nb::gil_scoped_acquire gil;
      progress(text_of(stage), done, total);
    };
  }
  Json result;
  {
    const nb::gil_scoped_release unlocked;
    result = commands::execute(*commands::make_command(name), collection, arguments, monitor);
  }
  return object_of(result);
}

nb::dict options_by_command() {
  nb::dict table;
  for (const commands::CommandEntry& entry : commands::command_table()) {
    commands::Options options;
    const auto command = entry.make();
    command->declare(options);
    nb::list names;
    for (const commands::Option& option : options.all()) names.append(option.name);
    table[text_of(entry.name)] = names;
  }
  return table;
}

}  // namespace

void bind_collection(nb::module_& module) {
  nb::class_<Collection>(module, "Collection")
      .def(nb::init<const std::filesystem::path&, int>())
      .def("folder", &Collection::folder)
      .def("call", call, nb::arg(), nb::arg(), nb::arg().none());
  module.def("options_by_command", options_by_command);
}

}  // namespace quadrat::python
