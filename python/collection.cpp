#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/string.h>

#include "app/commands/answer_formats.h"
#include "app/commands/query_options.h"
#include "bindings.h"
#include "conversions.h"
#include "operations/browse/preview.h"
#include "quadrat/commands/command.h"
#include "quadrat/search/vectors.h"
#include "records/json.h"
#include "storage/collection/turns.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

nb::object call(Collection& collection, const std::string& name, const nb::dict& options,
                const nb::object& progress, nb::handle result_type) {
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
  return object_of(result, result_type);
}

nb::ndarray<nb::numpy, float> array_of(std::vector<float> values, std::size_t rows,
                                       std::size_t columns) {
  auto* owned = new std::vector(std::move(values));
  const nb::capsule owner(owned, [](void* p) noexcept { delete static_cast<decltype(owned)>(p); });
  return {owned->data(), {rows, columns}, owner};
}

nb::tuple vectors(Collection& collection, bool tiles, const nb::dict& filter_options) {
  Filter filter;
  commands::Options options;
  commands::declare_filter(options, filter);
  options.assign(json_of(filter_options));

  Json warnings = Json::array();
  Monitor monitor = interruptible();
  monitor.on_warning = [&](const std::string& message) { warnings.push_back(message); };
  ItemVectors found;
  {
    const nb::gil_scoped_release unlocked;
    found = read_vectors(collection, tiles ? Level::tiles : Level::frames, filter, monitor);
  }
  nb::list items;
  for (const Address& item : found.items) items.append(text_of(to_string(item)));
  std::size_t dim = 0;
  for (const Block& block : found.blocks) dim += block.size;
  return nb::make_tuple(items, array_of(std::move(found.values), found.items.size(), dim),
                        object_of(found.blocks), object_of(warnings));
}

nb::bytes jpeg_of(Collection& collection, const nb::str& item) {
  const Address address = parse_address(json_of(item).get<std::string>());
  Bytes jpeg;
  {
    const nb::gil_scoped_release unlocked;
    jpeg = preview(collection, address, interruptible());
  }
  return nb::bytes(jpeg.data(), jpeg.size());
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
      .def("take_turns", [](const Collection& shard) { set_taking_turns(shard.folder(), true); })
      .def("vectors", vectors)
      .def("preview", jpeg_of)
      .def("call", call, nb::arg(), nb::arg(), nb::arg().none(), nb::arg());
  module.def("answer_as_csv", [](const nb::dict& answer) {
    return text_of(commands::answer_as_csv(json_of(answer)));
  });
  module.def("answer_as_geojson", [](const nb::dict& answer) {
    return text_of(commands::answer_as_geojson(json_of(answer)));
  });
  module.def("options_by_command", options_by_command);
}

}  // namespace quadrat::python
