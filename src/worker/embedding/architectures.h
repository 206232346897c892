#pragma once

// The kinds of checkpoint that quadrat runs without an ONNX file.

#include <filesystem>
#include <string_view>

#include "worker/embedding/transformer.h"

namespace quadrat::embedding {

// Whether config.json's `model_type` is one of them.
bool is_known_architecture(std::string_view type);
bool has_text_tower(std::string_view type);

// Each reads the config.json beside the checkpoint. Errors name the file at fault.
Graph picture_graph(const std::filesystem::path& checkpoint, Arithmetic arithmetic, Size picture);
Graph text_graph(const std::filesystem::path& checkpoint, Arithmetic arithmetic);

// The towers themselves. Only DINOv2 takes pictures of another size than it was trained on.
Graph dinov2_pictures(const Checkpoint& checkpoint, const Json& config, Size picture);
Graph siglip_pictures(const Checkpoint& checkpoint, const Json& config, Size picture);
Graph siglip_text(const Checkpoint& checkpoint, const Json& config);
Graph clip_pictures(const Checkpoint& checkpoint, const Json& config, Size picture);
Graph clip_text(const Checkpoint& checkpoint, const Json& config);

}  // namespace quadrat::embedding
