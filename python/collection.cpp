#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "bindings.h"
#include "conversions.h"
#include "quadrat/commands/command.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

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
