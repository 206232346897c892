#include "quadrat/base/json.h"

#include "quadrat/base/error.h"
#include "quadrat/base/text.h"

namespace quadrat {
namespace {

constexpr std::size_t kMostLevels = 64;
constexpr std::size_t kMostKeys = 4096;  // filling an ordered object with n keys takes n² steps

void make_utf8(Json& json) {
  if (json.is_string()) json = as_utf8(json.get_ref<const std::string&>());
  if (json.is_structured()) {
    for (Json& child : json) make_utf8(child);
  }
}

// Not the parser's callback, with which an array of n objects takes n² steps.
void check_shape(std::string_view text, std::string_view source) {
  std::vector<std::size_t> keys;  // of each object or array that is open
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '\\') ++i;
    if (c == '"') quoted = !quoted;
    if (quoted) continue;
    if (c == '[' || c == '{') keys.push_back(0);
    if (keys.size() > kMostLevels) {
      throw UsageError("{}: is nested more than {} deep", source, kMostLevels);
    }
    if (keys.empty()) continue;
    if (c == ':' && ++keys.back() > kMostKeys) {
      throw UsageError("{}: has an object of more than {} keys", source, kMostKeys);
    }
    if (c == ']' || c == '}') keys.pop_back();
  }
}

}  // namespace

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

void to_json(Json& json, const Size& value) { json = {value.width, value.height}; }
void from_json(const Json& json, Size& value) { value = {json.at(0), json.at(1)}; }

void to_json(Json& json, const Region& value) {
  json = {value.x, value.y, value.width, value.height};
}
void from_json(const Json& json, Region& value) {
  value = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

void to_json(Json& json, const Bounds& value) {
  json = {value.west, value.south, value.east, value.north};
}
void from_json(const Json& json, Bounds& value) {
  value = {json.at(0), json.at(1), json.at(2), json.at(3)};
}

void to_json(Json& json, const Kind& value) { json = value == Kind::video ? "video" : "picture"; }
void from_json(const Json& json, Kind& value) {
  value = json == "video" ? Kind::video : Kind::picture;
}

QUADRAT_DEFINE_JSON(Footprint, bounds, ground_size, steps, lattice)
QUADRAT_DEFINE_JSON(Block, name, size, weight)
QUADRAT_DEFINE_JSON(Extractor, id, blocks)
QUADRAT_DEFINE_JSON(Shot, start, end, keyframes)
QUADRAT_DEFINE_JSON(MediaInfo, kind, size, duration, taken, footprint, rendering, shots, warnings)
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

std::string dump(Json json, int indent) {
  make_utf8(json);
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

Json parse_json(std::string_view text, std::string_view source) {
  check_shape(text, source);
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();  // "[json.exception.…] cause"
    throw UsageError("{}: is not JSON: {}", source, message.substr(message.find(' ') + 1));
  }
}

}  // namespace quadrat
