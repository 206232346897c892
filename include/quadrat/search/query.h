#pragma once

// What a search asks and what it answers, for the command line, Python and HTTP alike.

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/address.h"
#include "quadrat/collection/filter.h"
#include "quadrat/collection/presence.h"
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

  // Filled in by a search. With a hash, an example follows its content to wherever that is indexed;
  // with vectors too, it needs no file.
  std::string hash;
  double ground_size = 0;     // metres a pixel; 0 if unknown
  Vectors vectors;            // a clip has several of each extractor
  std::string band_settings;  // for measurements, the bands and range behind the vectors
  std::int64_t content = 0;   // 0 unless the collection holds it
  Presence presence = Presence::here;
};

// Where a labeller's classes should lie, or how much there should be of each.
struct LabelClause {
  enum class By { layout, shares };
  By by = By::layout;

  // Give one of these three.
  std::vector<std::vector<std::string>> grid;  // rows of class names; "" and "*" are "don't care"
  std::map<std::string, double> shares;        // percentages; what they leave may be any class
  std::optional<Example> source;               // to take them from; for a layout, also a CSV file
  std::string encoding;                        // of a CSV file; empty for UTF-8

  // A search turns a CSV file into `grid`, and notes what it saw in an example, in `shares` or
  // here. A clause that has been filled in like this needs no file.
  struct Seen {
    std::vector<std::string> classes;
    int columns = 0;
    int rows = 0;
    std::vector<std::uint8_t> labels;  // positions in `classes`, as in labelling::Layout
  };
  std::optional<Seen> seen;

  bool needs_its_file() const { return source && !seen && shares.empty(); }
};

struct Keep {
  int count = 0;  // 0: an automatic cut
};

// Any mix of examples, words and labels may be asked for at once (docs/searching.md).
struct Query {
  std::vector<Example> examples;  // a later one replaces an earlier one of the same address
  std::vector<std::string> text;  // phrases to look for; they need a model that reads text
  std::vector<std::string> not_text;
  std::vector<LabelClause> labels;  // they need a labeller
  int k = 20;
  bool tiles = false;
  std::map<std::string, double> weights;  // by feature; the others keep their defaults
  feedback::Learner learner = feedback::Learner::automatic;
  bool plain = false;  // order the hits by distance alone
  Filter filter;
  std::optional<int> per_file;  // the most hits from one file

  // The layered query. With none of these, the layers lose nothing.
  bool first_layer_only = false;
  std::optional<Keep> keep;                   // how many items the first layer passes on
  std::optional<double> within;               // the largest distance, not squared
  std::optional<std::vector<Address>> among;  // an earlier answer's survivors

  bool explain = false;

  // Only what shows the very thing in one of the examples. Needs the collection's landmarks.
  bool same = false;
};

using Corner = std::array<double, 2>;  // x and y, in pixels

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

  std::string hash;  // of the content; see Example
  Presence presence = Presence::here;
  bool is_partial = false;  // it lacks one of the search's analyses, so its distance is an estimate
  bool is_liked = false;    // see with_liked_first

  // With Query::same: the thing's corners, clockwise from the example's top left, which may lie
  // outside the picture; and the part of the picture that holds them.
  std::vector<Corner> corners;
  std::optional<Region> region;
};

// What one pass over the index kept and cost.
struct Pass {
  std::string name;
  double seconds = 0;
  std::size_t kept = 0;
  std::vector<knn::LayerStats> layers;
};

struct Answer {
  std::vector<Hit> hits;                          // best first; ties by address
  std::optional<std::vector<Address>> survivors;  // with Query::keep or Query::within
  std::vector<Pass> passes;                       // if explained
  std::vector<Example> examples;                  // those of the query, filled in
  std::vector<LabelClause> labels;                // likewise
  std::size_t unreached = 0;                      // files that have none of the analyses needed
  std::size_t unstored = 0;       // files whose labels are not stored, and so had to be worked out
  std::int64_t last_content = 0;  // for Filter::newer_than

  // Those of Query::text that no item seems to show. The hits are then only the nearest.
  std::vector<std::string> unmatched;
};

}  // namespace quadrat
