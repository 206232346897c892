#include "app/server/openapi.h"

#include "app/server/embedded.h"
#include "app/server/offered_commands.h"
#include "base/json.h"
#include "quadrat/base/version.h"

namespace quadrat::server {
namespace {

using commands::Option;

Json reference(std::string_view kind, std::string_view name) {
  return {{"$ref", fmt::format("#/components/{}/{}", kind, name)}};
}

Json schema_of(const Option& option) {
  if (option.arity == Option::Arity::flag) {
    return {{"type", "boolean"}, {"description", option.help}};
  }
  const bool is_item = option.names != Option::Names::nothing;
  Json schema = reference("schemas", is_item ? "ItemArgument" : "Argument");
  schema["description"] = fmt::format("{}: {}", option.value_name, option.help);
  return schema;
}

Json operation_of(const commands::CommandEntry& entry) {
  const auto command = entry.make();
  commands::Options options;
  command->declare(options);
  Json request{{"type", "object"}, {"additionalProperties", false}};
  for (const Option& option : options.all()) {
    if (is_offered(option)) request["properties"][option.name] = schema_of(option);
  }
  Json operation{{"operationId", entry.name}, {"summary", entry.summary}};
  operation["requestBody"]["content"]["application/json"]["schema"] = std::move(request);
  operation["responses"]["200"] = reference("responses", entry.name);
  operation["responses"]["default"] = reference("responses", "error");
  return operation;
}

}  // namespace

Json openapi_document() {
  Json document = parse_json(embedded_file("openapi.json").value(), "openapi.json");
  document["info"]["version"] = kVersion;
  for (const commands::CommandEntry& entry : offered_commands()) {
    document["paths"][fmt::format("/api/{}", entry.name)]["post"] = operation_of(entry);
  }
  return document;
}

}  // namespace quadrat::server
