#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "quadrat/base/image.h"

namespace quadrat::embedding {

struct Tensor {
  std::string name;
  std::vector<std::int64_t> shape;
  std::vector<float> values;
};

// One picture and one text. A network takes what it has inputs for.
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
  // An ONNX file.
  explicit Network(const std::filesystem::path& path);

  // A DINOv2 checkpoint, made into a network for pictures of one size.
  Network(const std::filesystem::path& checkpoint, Size size, bool int8);

  Network(Network&&) noexcept;
  ~Network();

  // None if it has no such input. A length that the network leaves open is 0.
  std::optional<Size> picture_size() const;
  std::optional<int> text_length() const;

  // The outputs that hold floats.
  std::vector<Tensor> run(Inputs inputs) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace quadrat::embedding
