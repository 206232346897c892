#pragma once

// Which files of a model's folder are what (docs/models.md).

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "quadrat/base/json_fwd.h"
#include "records/model.h"

namespace quadrat::embedding {

// A large ONNX file keeps its weights beside it, under its own name and one of these.
inline constexpr const char* kEndingsOfWeights[] = {"_data", ".data"};

inline bool is_checkpoint(const std::filesystem::path& network) {
  return network.filename() == kCheckpoint || network.filename() == kPictureTower;
}

// The names that a network may have within the folder, the most wanted first.
std::vector<std::string> picture_network_names(std::string_view precision);
std::vector<std::string> text_network_names(std::string_view precision);

// Qdrant publishes a model's halves as NAME-vision and NAME-text. Empty for any other name.
std::string text_half_of(std::string_view name);

// An empty object if there is no such file. A setting that is null is left out: it has its default.
Json read_config(const std::filesystem::path& path);

// "clip", "siglip", "dinov2" and so on; empty if the folder does not say.
std::string model_type(const std::filesystem::path& folder);

struct ModelFiles {
  std::filesystem::path picture_network;
  std::filesystem::path text_network;  // empty if there is none, or one graph holds both halves
  std::filesystem::path text_folder;   // holds the tokenizer
};

// Throws Error if there is no picture network.
ModelFiles find_model_files(const std::filesystem::path& folder, std::string_view precision);

}  // namespace quadrat::embedding
