#include "records/json.h"

namespace quadrat {

Json pack_vectors(const Vectors& vectors) {
  Json json = Json::object();
  for (const auto& [extractor, values] : vectors) json[extractor] = pack(values);
  return json;
}

Vectors unpack_vectors(const Json& json) {
  Vectors vectors;
  for (const auto& [extractor, values] : json.items()) vectors[extractor] = unpack<float>(values);
  return vectors;
}

void to_json(Json& json, const Bounds& value) {
  json = {value.west, value.south, value.east, value.north};
}
void from_json(const Json& json, Bounds& value) {
  value = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

void to_json(Json& json, const Position& value) { json = {value.longitude, value.latitude}; }
void from_json(const Json& json, Position& value) { value = {json.at(0), json.at(1)}; }

void to_json(Json& json, const Kind& value) { json = value == Kind::video ? "video" : "picture"; }
void from_json(const Json& json, Kind& value) {
  value = json == "video" ? Kind::video : Kind::picture;
}

QUADRAT_DEFINE_JSON(Footprint, bounds, ground_size, steps, lattice)
QUADRAT_DEFINE_JSON(Block, name, size, weight)
QUADRAT_DEFINE_JSON(Extractor, id, blocks)
QUADRAT_DEFINE_JSON(Shot, start, end, keyframes)
QUADRAT_DEFINE_JSON(Page, size, footprint)
QUADRAT_DEFINE_JSON(MediaInfo, kind, size, duration, taken, footprint, rendering, bands, shots,
                    warnings, live_photo_id, pages)
QUADRAT_DEFINE_JSON(ExtractSettings, tiles, tile_size, bands, range, model)

void to_json(Json& json, const Frame& value) {
  json = {{"time", value.time},
          {"start", value.start},
          {"end", value.end},
          {"thumbnail", pack(value.thumbnail)},
          {"vectors", pack_vectors(value.vectors)}};
}

void from_json(const Json& json, Frame& value) {
  value = {json.at("time"), json.at("start"), json.at("end"), json.at("thumbnail").get_binary(),
           unpack_vectors(json.at("vectors"))};
}

void to_json(Json& json, const TileRun& value) {
  json = {{"frame", value.frame},
          {"extractor", value.extractor},
          {"cells", pack(value.cells)},
          {"vectors", pack(value.vectors)}};
}

void from_json(const Json& json, TileRun& value) {
  value = {json.at("frame"), json.at("extractor"), unpack<std::uint32_t>(json.at("cells")),
           unpack<float>(json.at("vectors"))};
}

}  // namespace quadrat
