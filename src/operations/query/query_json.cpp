#include "operations/query/query_json.h"

#include "records/json.h"

namespace quadrat {
namespace feedback {
NLOHMANN_JSON_SERIALIZE_ENUM(Learner, {{Learner::automatic, "auto"},
                                       {Learner::mars, "mars"},
                                       {Learner::mindreader, "mindreader"}})
}  // namespace feedback

NLOHMANN_JSON_SERIALIZE_ENUM(LabelClause::By, {{LabelClause::By::layout, "layout"},
                                               {LabelClause::By::shares, "shares"}})

// A backup is text, so the labels are a list of numbers and not binary.
void to_json(Json& json, const LabelClause& value) {
  json = {{"by", value.by}, {"grid", value.grid}, {"shares", value.shares}};
  if (value.source) {
    json["source"] = {{"item", to_string(value.source->address)}, {"hash", value.source->hash}};
  }
  if (!value.encoding.empty()) json["encoding"] = value.encoding;
  if (value.seen) {
    const auto& [classes, columns, rows, labels] = *value.seen;
    json["seen"] = {{"classes", classes}, {"columns", columns}, {"rows", rows}, {"labels", labels}};
  }
}

void from_json(const Json& json, LabelClause& value) {
  read_field(json, "by", value.by);
  read_field(json, "grid", value.grid);
  read_field(json, "shares", value.shares);
  read_field(json, "encoding", value.encoding);
  if (const auto source = json.find("source"); source != json.end()) {
    value.source = Example{.address = parse_address(source->at("item").get<std::string>()),
                           .hash = source->value("hash", "")};
  }
  if (const auto seen = json.find("seen"); seen != json.end()) {
    value.seen = {seen->at("classes"), seen->at("columns"), seen->at("rows"),
                  seen->at("labels").get<std::vector<std::uint8_t>>()};
  }
}

QUADRAT_DEFINE_JSON(Filter, under, name, kind, after, before, bbox, classes, confidence)
QUADRAT_DEFINE_JSON(Query, text, not_text, labels, k, tiles, weights, learner, plain, filter,
                    per_file, within, same)
QUADRAT_DEFINE_JSON(Example, address, relevance, hash, ground_size, vectors, band_settings, content,
                    presence)

}  // namespace quadrat
