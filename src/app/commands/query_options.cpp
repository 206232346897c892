#include "app/commands/query_options.h"

#include <cmath>

#include "app/commands/answer_formats.h"
#include "app/commands/semantic_options.h"
#include "base/dates.h"
#include "base/files.h"
#include "base/json_file.h"
#include "base/text.h"
#include "quadrat/base/error.h"
#include "records/json.h"

namespace quadrat::commands {
namespace {

using Names = Option::Names;

// In the order of feedback::Learner.
const std::vector<std::string_view> kLearners = {"auto", "mars", "mindreader"};

std::int64_t read_date(const Json& json) {
  const std::string text = json.is_number_integer() ? json.dump() : read_as<std::string>(json);
  if (const auto date = parse_date(text)) return *date;
  throw UsageError("'{}' is not a date, or could be two; write the year first, as in 2024-05-01",
                   text);
}

Bounds read_bounds(const Json& json) {
  const auto edges = read_as<std::vector<double>>(json);
  if (edges.size() != 4 || std::abs(edges[0]) > 180 || std::abs(edges[2]) > 180 || edges[1] < -90 ||
      edges[1] > edges[3] || edges[3] > 90) {
    throw UsageError("{} is not west, south, east and north in degrees of WGS 84", dump(json));
  }
  return {edges[0], edges[1], edges[2], edges[3]};
}

double read_chance(const Json& json) {
  const auto chance = read_as<double>(json);
  if (chance < 0 || chance > 1) throw UsageError("{} is not from 0 to 1", chance);
  return chance;
}

Keep read_keep(const Json& json) {
  if (json.is_string() && fold_case(json.get<std::string>()) == "auto") return {};
  const int count = read_as<int>(json);
  if (count < 1) throw UsageError("{} is neither a count nor auto", count);
  return {count};
}

// An answer's survivors, else its hits; or a plain list of items.
std::vector<Address> items_of_results(const Json& results) {
  const char* key = results.contains("survivors") ? "survivors" : "hits";
  const Json& list = results.contains(key) ? results[key] : results;
  if (!list.is_array())
    throw UsageError("has neither survivors nor hits, as `search --json` writes");
  std::vector<Address> items;
  for (const Json& entry : list) {
    items.push_back(read_as<Address>(entry.contains("item") ? entry["item"] : entry));
  }
  return items;
}

std::vector<Address> read_among(const Json& json) {
  if (!json.is_string()) return items_of_results(json);
  const std::string path = read_as<std::filesystem::path>(json);
  if (fold_case(path).ends_with(".csv")) {
    throw UsageError(About(path), "is CSV; give what `search --json` wrote");
  }
  const Json results = read_json(path);
  try {
    return items_of_results(results);
  } catch (const UsageError& error) {
    throw UsageError(About(path), "{}", error.what());
  }
}

void declare_examples(Options& options, Query& query) {
  const auto marking = [&query](double sign) {
    return [&query, sign](const Json& json) {
      query.examples.emplace_back(read_example(json)).relevance *= sign;
    };
  };
  options
      .add_many("examples", "EXAMPLE",
                "Any picture or video, indexed or not; a moment, clip.mp4#t=12.5; or a patch, "
                "scene.tif#xywh=0,0,64,64",
                marking(1))
      .naming(Names::item)
      .positional();
  options
      .add_many("like", "ITEM",
                "More like this; ITEM@2 counts double, and ITEM@0 takes a mark back", marking(1))
      .naming(Names::item);
  options.add_many("unlike", "ITEM", "Less like this", marking(-1)).naming(Names::item);
  options.add_many("text", "WORDS", query.text, "What to find, in words; needs a model");
  options.add_many("not_text", "WORDS", query.not_text, "Less of what these words say");
}

void declare_layers(Options& options, Query& query) {
  options.start_heading("Layers");
  options.add("layer", "1|2", "1 ranks by the cheap layer alone: quicker, and approximate",
              [&](const Json& json) {
                query.first_layer_only =
                    read_choice(json.is_number() ? Json(json.dump()) : json, {"1", "2"}) == 0;
              });
  options.add("keep", "N|auto",
              "The cheap layer passes on this many items, or those before a gap in their distances",
              [&](const Json& json) { query.keep = read_keep(json); });
  options.add("within", "DISTANCE", query.within, "Only items within this distance");
  options
      .add("among", "RESULTS.json",
           "Only the survivors of an earlier --keep or --within, else its hits, as --json wrote "
           "them",
           [&](const Json& json) { query.among = read_among(json); })
      .naming(Names::path);
  options.add("explain", "", query.explain, "Show what each layer and feature contributed");
}

}  // namespace

Example read_item(const Json& json) {
  if (!json.contains("item")) return {read_as<Address>(json)};
  const Json hash = json.value("hash", Json());
  return {.address = read_as<Address>(json["item"]),
          .hash = hash.is_null() ? "" : read_as<std::string>(hash)};
}

Example read_example(const Json& json) {
  Example example;
  if (json.contains("item")) {
    example = read_item(json);
    read(json.value("relevance", Json(1)), example.relevance);
  } else {
    const auto text = read_as<std::string>(json);
    const auto at = text.rfind('@');
    const auto grade = at == std::string::npos ? std::nullopt : parse_number(text.substr(at + 1));
    std::error_code ignored;
    const bool is_graded = grade && !std::filesystem::exists(absolute_path(text), ignored);
    example = {parse_address(is_graded ? text.substr(0, at) : text), is_graded ? *grade : 1};
  }
  if (example.relevance < 0) throw UsageError("{} has a negative relevance", dump(json));
  return example;
}

void declare_filter(Options& options, Filter& filter) {
  options.start_heading("Filters");
  // A filter only compares the path with the catalogue's, so it is no way to read a file.
  options.add_many("under", "DIR", filter.under, "Only files in this folder")
      .naming(Names::nothing);
  options.add("name", "TEXT", filter.name, "Only files whose path holds this text, in any case");
  options.add("kind", "picture|video", "Only this kind of file", [&](const Json& json) {
    filter.kind = read_choice(json, {"picture", "video"}) == 0 ? Kind::picture : Kind::video;
  });
  options.add("after", "DATE",
              "Only files taken on or after this date: 2024, 2024-05-01 or 1 May 2024",
              [&](const Json& json) { filter.after = read_date(json); });
  options.add("before", "DATE", "Only files taken before this date",
              [&](const Json& json) { filter.before = read_date(json); });
  options.add("bbox", "W,S,E,N", "Only items that touch this box, in degrees of WGS 84",
              [&](const Json& json) { filter.bbox = read_bounds(json); });
  options.add_many("class", "CLASS", filter.classes,
                   "Only pictures that the sorter puts in this class; `none` for those in none");
  options.add("confidence", "P", "Only pictures whose class is at least this likely, from 0 to 1",
              [&](const Json& json) { filter.confidence = read_chance(json); });
  options.start_heading("");
}

void declare_query(Options& options, Query& query) {
  declare_examples(options, query);
  options.add("k", "N", query.k, "How many hits (default 20, at most 1,000,000)");
  options.add("same", "", query.same,
              "Only what shows this very object or place, from any angle, with its region");
  options.add("tiles", "", query.tiles, "Search tiles instead of whole pictures");
  options.add_many("weight", "FEATURE=W",
                   "Multiply a feature's squared distance; 0 leaves it out. `info` lists them",
                   [&](const Json& json) { read(json, query.weights); });
  options.add("learner", "auto|mars|mindreader", "How to learn from marks (default auto)",
              [&](const Json& json) {
                query.learner = static_cast<feedback::Learner>(read_choice(json, kLearners));
              });
  options.add("plain", "", query.plain, "Order the hits by distance alone");
  options.add("per_file", "N", query.per_file, "At most this many hits from one video or raster");
  declare_filter(options, query.filter);
  declare_layers(options, query);
  declare_labels(options, query.labels);
  options.start_heading("");
}

Json arguments_of(const Query& query) {
  const Filter& filter = query.filter;
  const auto date = [](std::optional<std::int64_t> value) {
    return value ? Json(format_date(*value)) : Json();
  };
  Json arguments{{"like", Json::array()},
                 {"unlike", Json::array()},
                 {"text", query.text},
                 {"not_text", query.not_text},
                 {"k", query.k},
                 {"tiles", query.tiles},
                 {"same", query.same},
                 {"weight", query.weights},
                 {"learner", kLearners.at(static_cast<std::size_t>(query.learner))},
                 {"plain", query.plain},
                 {"per_file", query.per_file},
                 {"within", query.within},
                 {"under", filter.under},
                 {"name", filter.name.empty() ? Json() : Json(filter.name)},
                 {"kind", filter.kind},
                 {"after", date(filter.after)},
                 {"before", date(filter.before)},
                 {"bbox", filter.bbox},
                 {"class", filter.classes},
                 {"confidence", filter.confidence}};
  for (const Example& example : query.examples) {
    Json mark = json_of(example);
    mark["relevance"] = std::abs(example.relevance);
    arguments[example.relevance > 0 ? "like" : "unlike"].push_back(std::move(mark));
  }
  arguments.update(arguments_of(query.labels));
  return arguments;
}

}  // namespace quadrat::commands
