#pragma once

// Pictures, patches and text to a model's embeddings, each of length 1. Thread-safe.

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "quadrat/base/model.h"
#include "quadrat/base/monitor.h"
#include "quadrat/embedding/network.h"
#include "quadrat/embedding/preprocessing.h"
#include "quadrat/embedding/tokenizer.h"
#include "quadrat/media/resize.h"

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

class PictureEncoder {
 public:
  // Needs only the model's folder and precision.
  explicit PictureEncoder(const Model& model);

  const std::string& digest() const { return digest_; }
  const Preprocessing& preprocessing() const { return steps_; }
  const Network& network() const { return network_; }

  std::vector<float> embed(const Image& picture) const;

  // Of the whole of a square picture. Its `dim` is 0 if the network has no such output.
  PatchMap patches(const Image& square) const;

 private:
  PictureEncoder(const Model& model, std::filesystem::path path);
  std::vector<Tensor> run(const Image& view) const;

  std::filesystem::path path_;
  Preprocessing steps_;
  Network network_;
  std::string digest_;
};

class TextEncoder {
 public:
  explicit TextEncoder(const Model& model);

  std::string digest() const;
  std::vector<float> embed(std::string_view text) const;

 private:
  std::filesystem::path path_;
  Network network_;
  std::unique_ptr<Tokenizer> tokenizer_;
  Size blank_picture_;  // for a network that holds both halves
};

// Given a name, a folder and a precision, runs the model to learn the rest.
Model inspect(Model model, const Monitor& monitor);

// For a model as ExtractSettings holds it. The last one stays loaded. Throws an Error that says
// what to do if its files have gone or changed.
std::shared_ptr<const PictureEncoder> picture_encoder(const std::string& model);
std::shared_ptr<const TextEncoder> text_encoder(const std::string& model);

}  // namespace quadrat::embedding
