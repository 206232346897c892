#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::embedding {

// How a picture becomes a network's input: resized, cut to its middle, and normalised. The
// defaults are ImageNet's.
struct Preprocessing {
  int shorter_side = 256;  // what resizing makes it; 0 to stretch the picture to `stretched`
  Size stretched;
  Size input{224, 224};
  std::array<float, 3> mean{0.485F, 0.456F, 0.406F};  // of values from 0 to 1
  std::array<float, 3> deviation{0.229F, 0.224F, 0.225F};
  bool is_stated = false;  // by the model's files

  // Scales every size for a network that takes only this one.
  void fit_to(Size fixed_input);

  Size resized(Size picture) const;

  // The part of the picture that the network sees, of size `input`.
  Image view(const Image& picture) const;

  // Three planes.
  std::vector<float> normalised(const Image& view) const;

  // Differs whenever the results do.
  std::string key() const;
};

// From processor_config.json or preprocessor_config.json of transformers, which prefers them in
// that order, or else from config.json of timm.
Preprocessing read_preprocessing(const std::filesystem::path& folder);

}  // namespace quadrat::embedding
