#include "app/commands/answer_formats.h"

#include <fmt/ranges.h>

#include "app/commands/table.h"
#include "base/dates.h"
#include "base/text.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

Json json_of(const Pass& pass) {
  Json layers = Json::array();
  for (const knn::LayerStats& layer : pass.layers) {
    layers.push_back({{"name", layer.name},
                      {"dimensions", layer.dimensions},
                      {"seen", layer.vectors_in},
                      {"kept", layer.vectors_kept},
                      {"bytes", layer.bytes_read}});
  }
  return {{"name", pass.name}, {"seconds", pass.seconds}, {"kept", pass.kept}, {"layers", layers}};
}

// As a player shows it.
std::string clock_time(double seconds) {
  const auto tenths = std::llround(seconds * 10);
  const auto within_minute = static_cast<double>(tenths % 600) / 10;
  return tenths < 36000
             ? fmt::format("{}:{:04.1f}", tenths / 600, within_minute)
             : fmt::format("{}:{:02}:{:04.1f}", tenths / 36000, tenths / 600 % 60, within_minute);
}

std::string notes_on(const Json& hit) {
  std::vector<std::string> notes;
  if (hit.contains("start")) {
    notes.push_back(fmt::format("{} to {}", clock_time(hit["start"]), clock_time(hit["end"])));
  }
  if (hit.contains("corners")) {
    notes.push_back(fmt::format("xywh={}", fmt::join(hit["region"].get<std::vector<int>>(), ",")));
  }
  if (hit.contains("liked")) notes.emplace_back("liked");
  if (hit.contains("state")) notes.push_back(hit["state"]);
  if (hit.contains("features")) {
    for (const auto& [name, share] : hit["features"].items()) {
      notes.push_back(fmt::format("{} {:.0f}%", name, 100 * share.get<double>()));
    }
  }
  return notes.empty() ? "" : fmt::format("  ({})", fmt::join(notes, ", "));
}

std::string passes_as_table(const Json& passes) {
  const auto count = [](const Json& number) {
    return fmt::format("{}", fmt::group_digits(number.get<std::size_t>()));
  };
  Table table("lrrrr");
  table.add({"layer", "dimensions", "seen", "kept", "cost"});
  for (const Json& pass : passes) {
    table.add({pass["name"], "", "", count(pass["kept"]),
               fmt::format("{:.2f} ms", 1e3 * pass["seconds"].get<double>())});
    for (const Json& layer : pass["layers"]) {
      table.add({"  " + layer["name"].get<std::string>(), count(layer["dimensions"]),
                 count(layer["seen"]), count(layer["kept"]), count(layer["bytes"]) + " B"});
    }
  }
  return table.str();
}

Json geometry_of(const std::vector<Ring>& outline) {
  Json polygons = Json::array();
  for (const Ring& ring : outline) polygons.push_back(Json::array({ring}));
  if (outline.size() == 1) return {{"type", "Polygon"}, {"coordinates", polygons[0]}};
  return {{"type", "MultiPolygon"}, {"coordinates", polygons}};
}

// For a hit without an outline, such as a GPS position.
Json geometry_of(const Bounds& box) {
  const auto [west, south, east, north] = box;
  if (west == east && south == north) return {{"type", "Point"}, {"coordinates", {west, south}}};
  const auto ring = [&](double left, double right) {
    return Ring{{left, south}, {right, south}, {right, north}, {left, north}, {left, south}};
  };
  // RFC 7946 §3.1.9 asks for a cut at the date line.
  return geometry_of(west <= east ? std::vector<Ring>{ring(west, east)}
                                  : std::vector<Ring>{ring(west, 180), ring(-180, east)});
}

}  // namespace

Json roomy_object() {
  Json json = Json::object();
  json.get_ref<Json::object_t&>().reserve(12);
  return json;
}

void add_presence(Presence presence, Json& json) {
  if (presence != Presence::here) json["state"] = presence == Presence::gone ? "gone" : "offline";
}

Json json_of(const Example& example) {
  Json json{{"item", to_string(example.address)},
            {"hash", example.hash},
            {"relevance", example.relevance}};
  if (example.content != 0) json["content"] = example.content;
  add_presence(example.presence, json);
  return json;
}

Json json_of(const Hit& hit) {
  const Address& address = hit.address;
  Json json = roomy_object();
  json["item"] = to_string(address);
  json["path"] = address.path.native();
  json["distance"] = hit.distance;
  json["width"] = hit.size.width;
  json["height"] = hit.size.height;
  json["date"] = format_date(hit.date);
  if (hit.score) json["score"] = *hit.score;
  if (address.page) json["page"] = *address.page;
  if (address.time) json["time"] = *address.time;
  if (hit.start) json["start"] = *hit.start;
  if (hit.end) json["end"] = *hit.end;
  if (address.region) json["region"] = *address.region;
  if (hit.region) json["region"] = *hit.region;
  if (!hit.corners.empty()) json["corners"] = hit.corners;
  if (hit.bounds) json["bounds"] = *hit.bounds;
  if (!hit.outline.empty()) json["outline"] = geometry_of(hit.outline);
  if (!hit.feature_shares.empty()) json["features"] = hit.feature_shares;
  json["content"] = hit.content;
  json["frame"] = hit.frame;
  json["hash"] = hit.hash;
  add_presence(hit.presence, json);
  if (hit.is_partial) json["partial"] = true;
  if (hit.is_liked) json["liked"] = true;
  return json;
}

Json json_of(const Answer& answer) {
  Json json{{"hits", Json::array()}, {"examples", Json::array()}};
  for (const Hit& hit : answer.hits) json["hits"].push_back(json_of(hit));
  for (const Example& example : answer.examples) json["examples"].push_back(json_of(example));
  for (const LabelClause& clause : answer.labels) {
    if (!clause.source) continue;
    json["examples"].emplace_back(json_of(*clause.source))["for"] =
        clause.by == LabelClause::By::layout ? "layout" : "shares";
  }
  if (!answer.unmatched.empty()) json["unmatched"] = answer.unmatched;
  if (answer.unreached > 0) json["unreached"] = answer.unreached;
  if (answer.unstored > 0) json["unstored"] = answer.unstored;
  if (answer.survivors) {
    Json& survivors = json["survivors"] = Json::array();
    for (const Address& address : *answer.survivors) survivors.push_back(to_string(address));
  }
  for (const Pass& pass : answer.passes) json["passes"].push_back(json_of(pass));
  return json;
}

std::string answer_as_table(const Json& answer) {
  const Json& hits = answer["hits"];
  const bool scored = !hits.empty() && hits.back().contains("score");
  const int decimals = scored && hits.back().contains("corners") ? 0 : 4;  // those count landmarks
  Table table(scored ? "rrrl" : "rrl");
  const auto add = [&](std::vector<std::string> cells) {
    if (!scored) cells.erase(cells.begin() + 1);
    table.add(cells);
  };
  add({"#", "score", "distance", "item"});
  int rank = 0;
  for (const Json& hit : hits) {
    add({std::to_string(++rank), fmt::format("{:.{}f}", hit.value("score", 0.0), decimals),
         fmt::format("{:.4f}", hit["distance"].get<double>()),
         hit["item"].get<std::string>() + notes_on(hit)});
  }
  std::string text = hits.empty() ? "No hits\n" : table.str();
  if (answer.contains("survivors")) {
    text +=
        count_of(answer["survivors"].size(), "survivor") + " (--json lists them, for --among)\n";
  }
  return answer.contains("passes") ? text + "\n" + passes_as_table(answer["passes"]) : text;
}

std::string answer_as_csv(const Json& answer) {
  const bool has_liked = !answer["hits"].empty() && answer["hits"][0].contains("liked");
  std::string text =
      "rank,item,path,distance,score,width,height,date,time,start,end,"
      "region_x,region_y,region_width,region_height,west,south,east,north";
  text += has_liked ? ",liked\n" : "\n";
  int rank = 0;
  for (const Json& hit : answer["hits"]) {
    text += std::to_string(++rank);
    const auto add = [&](const Json& value) {
      text += ',';
      if (!value.is_null())
        text += value.is_string() ? csv_text(value.get<std::string>()) : value.dump();
    };
    for (const char* key :
         {"item", "path", "distance", "score", "width", "height", "date", "time", "start", "end"}) {
      add(hit.value(key, Json()));
    }
    for (const char* key : {"region", "bounds"}) {
      for (const Json& value : hit.value(key, Json(4, Json()))) add(value);
    }
    if (has_liked) add(hit.value("liked", false));
    text += '\n';
  }
  return text;
}

std::string answer_as_geojson(const Json& answer) {
  Json features = Json::array();
  for (Json hit : answer["hits"]) {
    Json geometry = hit.value("outline", Json());
    if (geometry.is_null() && hit.contains("bounds"))
      geometry = geometry_of(hit["bounds"].get<Bounds>());
    for (const char* key : {"bounds", "outline", "corners", "content", "frame", "hash"})
      hit.erase(key);
    hit["rank"] = features.size() + 1;
    features.push_back({{"type", "Feature"}, {"geometry", geometry}, {"properties", hit}});
  }
  return dump({{"type", "FeatureCollection"}, {"features", features}}) + "\n";
}

}  // namespace quadrat::commands
