#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "quadrat/base/image.h"
#include "worker/embedding/graph.h"

namespace quadrat::embedding {

// One picture and one text. A network takes what it has inputs for, and zeros for what is missing.
struct Inputs {
  Size size;
  std::vector<float> pixels;  // three planes
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> mask;  // 0 where `ids` is padding
};

// A session of ONNX Runtime. A run uses the calling thread alone, and any number of threads may
// run at once. Errors name the file.
class Network {
 public:
  Network() = default;  // only to be assigned to
  explicit Network(const std::filesystem::path& onnx_file);
  Network(const std::filesystem::path& checkpoint, Graph graph);

  const std::filesystem::path& path() const;

  // None if it has no such input. A length that the network leaves open is 0.
  std::optional<Size> picture_size() const;
  std::optional<int> text_length() const;

  // The outputs that hold floats, and are not empty.
  std::vector<Tensor> run(Inputs inputs) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace quadrat::embedding
