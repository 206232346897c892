#pragma once

// Pictures, patches and text to a model's embeddings, each of length 1. Thread-safe.

#include <memory>
#include <string_view>
#include <vector>

#include "quadrat/base/monitor.h"
#include "records/model.h"
#include "worker/embedding/folder.h"
#include "worker/embedding/network.h"
#include "worker/embedding/pooling.h"
#include "worker/embedding/preprocessing.h"
#include "worker/embedding/tokenizer.h"

namespace quadrat::embedding {

class PictureEncoder {
 public:
  PictureEncoder(const Model& model, const ModelFiles& files);

  const std::string& digest() const { return digest_; }
  const Preprocessing& preprocessing() const { return steps_; }
  const Network& network() const { return network_; }

  std::vector<float> embed(const Image& picture) const;

  // Of the whole of a square picture. Only for a model whose `patch_dim` is not 0.
  PatchMap patches(const Image& square) const;

 private:
  std::vector<Tensor> run(const Image& view) const;

  Preprocessing steps_;
  Network network_;
  std::string digest_;
};

class TextEncoder {
 public:
  TextEncoder(const Model& model, const ModelFiles& files);

  std::string digest() const;
  std::vector<float> embed(std::string_view text) const;

  // As in requests::EmbedText. Only a checkpoint of SigLIP states them.
  double odds_scale() const { return odds_scale_; }
  double odds_bias() const { return odds_bias_; }

 private:
  std::unique_ptr<Tokenizer> tokenizer_;
  Network network_;
  Size blank_picture_;  // for a network that holds both halves
  double odds_scale_ = 0;
  double odds_bias_ = 0;
};

// Given a name, a folder and a precision, runs the model to learn the rest. If it is also given
// a digest that the model has in some arithmetic of 8 bits, that stays.
Model inspect(Model model, const Monitor& monitor);

// For a model as ExtractSettings holds it. The last one stays loaded. Throws an Error that says
// what to do if its files have gone or changed.
std::shared_ptr<const PictureEncoder> picture_encoder(const std::string& model);
std::shared_ptr<const TextEncoder> text_encoder(const std::string& model);

}  // namespace quadrat::embedding
