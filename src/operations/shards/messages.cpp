#include "operations/shards/messages.h"

#include "operations/query/query_json.h"
#include "records/json.h"

namespace quadrat {
namespace landmarks {
QUADRAT_DEFINE_JSON(Point, x, y)
QUADRAT_DEFINE_JSON(Sighting, landmarks, corners)
}  // namespace landmarks

QUADRAT_DEFINE_JSON(Needs, used, all)
QUADRAT_DEFINE_JSON(LeftOut, unreached, other_ground, unlabelled, unlabelled_cause, among_found)
QUADRAT_DEFINE_JSON(FileFacts, path, date, content, hash, info, frames)
QUADRAT_DEFINE_JSON(SightedFile, facts, presence, by_frame)

namespace {

Json json_of(std::span<const Probe> probes) {
  Json json = Json::array();
  for (const auto& [analyses, point, metric, to_complete] : probes) {
    json.push_back(
        {{"analyses", analyses},
         {"point", pack(point)},
         {"weights", pack(std::vector(metric.weights().begin(), metric.weights().end()))},
         {"rows", pack(std::vector(metric.rows().begin(), metric.rows().end()))},
         {"from", pack(to_complete.from())},
         {"to", pack(to_complete.to())}});
  }
  return json;
}

std::vector<Probe> probes_from(const Json& json) {
  std::vector<Probe> probes;
  for (const Json& probe : json) {
    probes.push_back({probe.at("analyses"),
                      unpack<float>(probe.at("point")),
                      knn::Metric::low_rank(unpack<double>(probe.at("weights")),
                                            unpack<double>(probe.at("rows"))),
                      {unpack<double>(probe.at("from")), unpack<double>(probe.at("to"))}});
  }
  return probes;
}

}  // namespace

void to_json(Json& json, const FileExcerpt& value) {
  json = {{"facts", value.facts},           {"presence", value.presence},
          {"missing", value.missing},       {"moments", Json::array()},
          {"rows", pack(value.rows)},       {"selected", pack(value.selected)},
          {"vectors", pack(value.vectors)}, {"labels", pack(value.label_distances)}};
  for (const auto& [frame, moments] : value.moments)
    json["moments"].push_back({frame, pack(moments)});
}

void from_json(const Json& json, FileExcerpt& value) {
  value = {.facts = json.at("facts"),
           .presence = json.at("presence"),
           .missing = json.at("missing"),
           .rows = unpack<Segment::Row>(json.at("rows")),
           .selected = unpack<std::uint8_t>(json.at("selected")),
           .label_distances = unpack<double>(json.at("labels")),
           .vectors = unpack<float>(json.at("vectors"))};
  for (const Json& entry : json.at("moments")) {
    value.moments[entry.at(0)] = unpack<PackedMoments::value_type>(entry.at(1));
  }
}

void to_json(Json& json, const ShardRequest& value) {
  json = {{"step", value.step},
          {"query", value.query},
          {"examples", value.query.examples},
          {"among", value.query.among},
          {"needs", value.needs},
          {"count", value.count},
          {"probes", json_of(value.probes)},
          {"aims", Json::array()},
          {"label_weight", value.measure.label_weight},
          {"finds_moments", value.measure.finds_moments},
          {"radii", pack(value.radii)}};
  for (const Aim& aim : value.measure.aims) json["aims"].push_back(json_of(aim));
}

void from_json(const Json& json, ShardRequest& value) {
  value = {.step = json.at("step"),
           .query = json.at("query"),
           .needs = json.at("needs"),
           .count = json.at("count"),
           .probes = probes_from(json.at("probes")),
           .measure = {{}, json.at("label_weight"), json.at("finds_moments")},
           .radii = unpack<double>(json.at("radii"))};
  read_field(json, "examples", value.query.examples);
  read_field(json, "among", value.query.among);
  for (const Json& aim : json.at("aims")) value.measure.aims.push_back(probes_from(aim));
}

QUADRAT_DEFINE_JSON(ShardReply, folder, number, count, settings, gaps, labeller, examples, labels,
                    folders, distances, files, sighted, left_out, warnings)

}  // namespace quadrat
