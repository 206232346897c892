#include "operations/shards/shards.h"

#include "app/commands/answer_formats.h"
#include "app/commands/query_options.h"
#include "bindings.h"
#include "conversions.h"

namespace nb = nanobind;

namespace quadrat::python {
namespace {

Bytes bytes_from(const nb::bytes& bytes) {
  const auto* first = static_cast<const std::uint8_t*>(bytes.data());
  return {first, first + bytes.size()};
}

nb::bytes answer(Collection& shard, const nb::bytes& request) {
  const Bytes copy = bytes_from(request);
  Bytes reply;
  {
    const nb::gil_scoped_release unlocked;
    reply = answer_as_shard(shard, copy, interruptible());
  }
  return nb::bytes(reply.data(), reply.size());
}

nb::object search(std::size_t count, const nb::callable& ask, const nb::dict& arguments) {
  Query query;
  commands::Options options;
  commands::declare_query(options, query);
  options.assign(json_of(arguments));

  const Shards shards{
      count, [&](const Bytes& request, std::size_t first, std::size_t last) {
        const nb::gil_scoped_acquire gil;
        std::vector<Bytes> replies;
        for (const auto reply : ask(nb::bytes(request.data(), request.size()), first, last)) {
          replies.push_back(bytes_from(nb::cast<nb::bytes>(reply)));
        }
        return replies;
      }};
  std::vector<std::string> warnings;
  Monitor monitor = interruptible();
  monitor.on_warning = [&](const std::string& message) { warnings.push_back(message); };
  Json result;
  {
    const nb::gil_scoped_release unlocked;
    result = commands::json_of(search_shards(shards, std::move(query), monitor));
  }
  result["warnings"] = warnings;
  return object_of(result);
}

}  // namespace

void bind_shards(nb::module_& module) {
  module.def("answer_as_shard", answer);
  module.def("search_shards", search);
}

}  // namespace quadrat::python
