#pragma once

// What a search asks and what it answers, for the command line, Python and HTTP alike.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/filter.h"
#include "quadrat/feedback/learner.h"
#include "quadrat/knn/search.h"
#include "quadrat/records/record.h"

namespace quadrat {

// The most hits, or survivors, of one search.
inline constexpr int kMostHits = 1'000'000;

// Something that the user wants more of, or less of. It may be any file, indexed or not.
struct Example {
  Address address;
  double relevance = 1;  // above 0 to like, the more the higher; below 0 to unlike

  // Filled in by a search. An example that has them needs no file.
  std::string hash;
  double ground_size = 0;  // metres a pixel; 0 if unknown
  Vectors vectors;         // a clip has several of each extractor
};

struct Keep {
  int count = 0;  // 0: an automatic cut
};

struct Query {
  std::vector<Example> examples;  // a later one replaces an earlier one of the same address
  std::vector<std::string> text;  // phrases to look for; they need a model that reads text
  std::vector<std::string> not_text;
  int k = 20;
  bool tiles = false;
  std::map<std::string, double> weights;  // by feature; the others keep their defaults
  feedback::Learner learner = feedback::Learner::automatic;
  Filter filter;
  std::optional<int> per_file;  // the most hits from one file

  // The layered query. With none of these, the layers lose nothing.
  bool first_layer_only = false;
  std::optional<Keep> keep;                   // how many items the first layer passes on
  std::optional<double> within;               // the largest distance, not squared
  std::optional<std::vector<Address>> among;  // an earlier answer's survivors

  bool explain = false;
};

struct Hit {
  Address address;
  double distance = 0;          // not squared
  std::optional<double> score;  // where the order is not by distance; higher is better
  Size size;                    // of the upright file
  std::int64_t date = 0;
  std::optional<double> start;  // the stretch of video that matches
  std::optional<double> end;
  std::optional<Bounds> bounds;
  std::vector<Ring> outline;  // of a raster or its tile, as Footprint::outline_of gives it

  std::int64_t content = 0;  // with `frame`, finds the thumbnail
  int frame = 0;

  std::map<std::string, double> feature_shares;  // of the squared distance, if explained
};

// What one pass over the index kept and cost.
struct Pass {
  std::string name;
  double seconds = 0;
  std::size_t kept = 0;
  std::vector<knn::LayerStats> layers;
};

// The last question that a search put to the index. Its hits depend on no other rows than these
// and, in a video, the key frames around them.
struct Probe {
  std::vector<float> point;
  knn::Metric metric;
  std::uint32_t extractors = 0;  // those that a row must have; see RowFormat
  std::size_t count = 0;
  double within = 0;  // squared
};

struct Answer {
  std::vector<Hit> hits;                          // best first; ties by address
  std::optional<std::vector<Address>> survivors;  // with Query::keep or Query::within
  std::vector<Pass> passes;                       // if explained
  std::vector<Example> examples;                  // those of the query, filled in
  std::optional<Probe> probe;                     // none for a search by a clip
  std::int64_t last_content = 0;                  // for Filter::newer_than
};

}  // namespace quadrat
