#pragma once

// Setting up a neural model, and embedding text with it. A `model` is as records/model.h writes it.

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

struct EmbedText {
  static constexpr std::string_view kName = "embed_text";
  std::string model;
  std::vector<std::string> phrases;

  using Reply = std::vector<std::vector<float>>;
};

QUADRAT_DECLARE_JSON(SetUpModel);
QUADRAT_DECLARE_JSON(LoadModel);
QUADRAT_DECLARE_JSON(EmbedText);

}  // namespace quadrat::requests
