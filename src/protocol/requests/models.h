#pragma once

// Setting up a neural model, and embedding text with it. A `model` is as records/model.h writes it.

#include <filesystem>
#include <string>
#include <vector>

#include "base/json.h"

namespace quadrat::requests {

// Downloads the model if need be, and runs it.
struct SetUpModel {
  static constexpr std::string_view kName = "set_up_model";
  std::string model;

  using Reply = std::string;  // the model, filled in
};

// Mends a damaged download. Fails if the model cannot be used.
struct LoadModel {
  static constexpr std::string_view kName = "load_model";
  std::string model;

  using Reply = std::nullptr_t;
};

// First downloads the text tower, if the model came without it.
struct EmbedText {
  static constexpr std::string_view kName = "embed_text";
  std::string model;
  std::vector<std::string> phrases;

  struct Reply {
    std::vector<std::vector<float>> vectors;

    // A model that judges each picture and text on their own, as SigLIP does, puts the logarithm of
    // the odds that they belong together at scale × cosine + bias. For any other, the scale is 0.
    double odds_scale = 0;
    double odds_bias = 0;
  };
};

// Measures what a picture costs one core, with no model at hand.
struct TimeModel {
  static constexpr std::string_view kName = "time_model";
  std::vector<std::filesystem::path> samples;

  struct Reply {
    double reading = 0;  // the median seconds to decode a sample
    double network = 0;  // for a transformer of the base size
  };
};

QUADRAT_DECLARE_JSON(TimeModel);
QUADRAT_DECLARE_JSON(TimeModel::Reply);
QUADRAT_DECLARE_JSON(SetUpModel);
QUADRAT_DECLARE_JSON(LoadModel);
QUADRAT_DECLARE_JSON(EmbedText);
QUADRAT_DECLARE_JSON(EmbedText::Reply);

}  // namespace quadrat::requests
