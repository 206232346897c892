#include "worker/embedding/pooling.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "quadrat/base/error.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kLargestEmbedding = 4096;

// The first output that has one of the names, in their order; else the first of all.
const Tensor& choose(std::span<const Tensor> outputs, std::initializer_list<std::string_view> names,
                     const fs::path& network) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(outputs, name, &Tensor::name);
    if (found != outputs.end()) return *found;
  }
  if (outputs.empty()) throw Error(About(network), "has no output of 32-bit floats");
  return outputs[0];
}

// A transformer's [1, tokens, dim], whose patches follow any class and register tokens, or a
// convolutional network's [1, dim, rows, columns].
PatchMap as_patches(const Tensor& tensor) {
  const auto length = [&](std::size_t axis) { return static_cast<int>(tensor.shape[axis]); };
  if (tensor.shape.size() == 3) {
    const auto side = static_cast<int>(std::sqrt(length(1)));
    return {{side, side},
            length(2),
            {tensor.values.end() - side * side * length(2), tensor.values.end()}};
  }
  if (tensor.shape.size() != 4) return {};
  PatchMap map{{length(3), length(2)}, length(1), tensor.values};
  const std::size_t area = map.grid.area();
  for (std::size_t i = 0; i < tensor.values.size(); ++i) {
    map.values[i % area * map.dim + i / area] = tensor.values[i];
  }
  return map;
}

// A transformer's class token; without one, the mean of the patches.
std::vector<float> pooled(const Tensor& tensor) {
  const PatchMap map = as_patches(tensor);
  if (map.dim == 0) return tensor.values;
  if (map.values.size() < tensor.values.size()) {
    return {tensor.values.begin(), tensor.values.begin() + map.dim};
  }
  std::vector<float> sum(map.dim);
  map.add({0, 0, 1, 1}, sum);
  return sum;
}

void check_finite(std::span<const float> values, const fs::path& network) {
  if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); })) {
    throw Error(About(network), "gave values that are not finite");
  }
}

std::vector<float> as_embedding(const Tensor& tensor, const fs::path& network) {
  std::vector<float> vector = pooled(tensor);
  if (vector.empty() || vector.size() > kLargestEmbedding) {
    throw Error(About(network), "its embedding has {} values, not from 1 to {}", vector.size(),
                kLargestEmbedding);
  }
  check_finite(vector, network);
  normalise(vector);
  return vector;
}

}  // namespace

void normalise(std::span<float> vector) {
  double sum = 0;
  for (const double value : vector) sum += value * value;
  if (sum == 0) return;
  const double scale = 1 / std::sqrt(sum);
  for (float& value : vector) value = static_cast<float>(value * scale);
}

void PatchMap::add(const media::Box& box, std::span<float> sum) const {
  const auto overlap = [](int patch, int count, double start, double length) {
    return std::min(patch + 1.0, (start + length) * count) - std::max<double>(patch, start * count);
  };
  for (int row = 0; row < grid.height; ++row) {
    const double height = overlap(row, grid.height, box.y, box.height);
    for (int column = 0; column < grid.width && height > 0; ++column) {
      const auto share = static_cast<float>(height * overlap(column, grid.width, box.x, box.width));
      if (share <= 0) continue;
      const float* patch = &values[static_cast<std::size_t>(row * grid.width + column) * dim];
      for (int i = 0; i < dim; ++i) sum[i] += share * patch[i];
    }
  }
}

std::vector<float> picture_embedding(std::span<const Tensor> outputs, const fs::path& network) {
  return as_embedding(
      choose(outputs, {"image_embeds", "pooler_output", "last_hidden_state"}, network), network);
}

std::vector<float> text_embedding(std::span<const Tensor> outputs, const fs::path& network) {
  const Tensor& chosen = choose(outputs, {"text_embeds", "pooler_output"}, network);
  if (chosen.shape.size() != 2) throw Error(About(network), "has no output 'text_embeds'");
  return as_embedding(chosen, network);
}

PatchMap patch_embeddings(std::span<const Tensor> outputs, const fs::path& network) {
  PatchMap map = as_patches(choose(outputs, {"last_hidden_state"}, network));
  check_finite(map.values, network);
  const bool is_usable = map.grid.area() > 1 && std::cmp_less_equal(map.dim, kLargestEmbedding);
  return is_usable ? std::move(map) : PatchMap{};
}

}  // namespace quadrat::embedding
