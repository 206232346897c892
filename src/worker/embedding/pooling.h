#pragma once

// From a network's outputs to embeddings. Errors name the network.

#include <filesystem>
#include <span>
#include <vector>

#include "worker/embedding/tensor.h"
#include "worker/media/resize.h"

namespace quadrat::embedding {

// Scales to length 1, unless all are zero.
void normalise(std::span<float> vector);

// The embeddings of a picture's patches, as the network gives them.
struct PatchMap {
  Size grid;
  int dim = 0;
  std::vector<float> values;  // patch by patch, row by row

  // Adds each patch by how much of it lies in `box`, in which the picture is 1 by 1.
  void add(const media::Box& box, std::span<float> sum) const;
};

// Both have length 1.
std::vector<float> picture_embedding(std::span<const Tensor> outputs,
                                     const std::filesystem::path& network);
std::vector<float> text_embedding(std::span<const Tensor> outputs,
                                  const std::filesystem::path& network);

// Of a square picture. Its `dim` is 0 if there is no such output.
PatchMap patch_embeddings(std::span<const Tensor> outputs, const std::filesystem::path& network);

}  // namespace quadrat::embedding
