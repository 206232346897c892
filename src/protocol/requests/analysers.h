#pragma once

// An analyser says one thing of a content: how it looks, what its tiles show, what a model makes of
// it. A new one is a row of the table in analysers.cpp and a file in worker/analysers.

#include <span>
#include <string>
#include <vector>

#include "quadrat/records/record.h"
#include "records/band_settings.h"

namespace quadrat {

// Analysers of one pass share a decoding, and a pass ends for all files before the next starts.
// The first decides which frames a file has, and the third runs the model.
enum class IndexPass { first, second, third };

struct Analyser {
  enum class Output { frame_vectors, tile_vectors, moments, landmarks };

  std::string name;  // a content has at most one analysis of each name
  IndexPass pass;
  Output output;
  Extractor extractor;
};

inline constexpr const char* kLook = "look";
inline constexpr const char* kMoments = "moments";
inline constexpr const char* kLandmarks = "landmarks";

// Those that the settings ask for, and the extra ones that are named, in order of pass, which puts
// the look first. Throws UsageError if one cannot work with the settings.
std::vector<Analyser> analysers_for(const ExtractSettings& settings,
                                    std::span<const std::string> extras = {});

// Whether collections with these settings hold vectors that can be compared.
bool analyse_alike(const ExtractSettings& a, const ExtractSettings& b);

}  // namespace quadrat
