#pragma once

// Sessions of ONNX Runtime. Each runs on its caller's thread. Errors are Ort::Exception.

#include <core/session/onnxruntime_cxx_api.h>

#include <filesystem>

#include "worker/embedding/graph.h"

namespace quadrat::embedding {

Ort::Session open_session(const std::filesystem::path& onnx_file);

// Leaves in `graph` only what must outlast the session.
Ort::Session open_session(Graph& graph);

// A tensor that holds a copy of `bytes`, of which there must be as many as its shape needs.
Ort::Value copied_tensor(Element element, const Shape& shape, std::span<const std::byte> bytes);

}  // namespace quadrat::embedding
