#include "worker/embedding/encoders.h"

#include <cmath>
#include <mutex>
#include <utility>

#include "base/hash.h"
#include "worker/embedding/architectures.h"
#include "worker/embedding/prepared.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

std::string digest_of(const fs::path& network, Arithmetic arithmetic, const Preprocessing& steps) {
  // Collections hold this digest, so the spellings cannot change.
  constexpr const char* kSpellings[] = {"false", "int8", "quick"};
  const std::string key = fmt::format("{} {} {}", network_hash(network),
                                      kSpellings[static_cast<int>(arithmetic)], steps.key());
  return fmt::format("{:016x}", checksum(std::as_bytes(std::span(key))));
}

// An ONNX file runs as it is.
Arithmetic arithmetic_for(const Model& model, const fs::path& network) {
  if (!is_checkpoint(network) || model.precision == "float") return Arithmetic::floats;
  return model.precision == "int8" ? Arithmetic::int8 : Arithmetic::quick_int8;
}

Network open_text_network(const Model& model, const ModelFiles& files) {
  const fs::path& path = files.text_network.empty() ? files.picture_network : files.text_network;
  if (!is_checkpoint(path)) return Network(path);
  return {path, text_graph(path, arithmetic_for(model, path))};
}

// A model whose text half is of no use still serves for pictures.
void inspect_text_half(Model& model, const ModelFiles& files, const Monitor& monitor) {
  try {
    if (const auto split = split_of(files.text_network)) {  // which is known to read words
      open_tokenizer(files.text_folder);
      model.text_digest = split->whole_hash;
      return;
    }
    const TextEncoder encoder(model, files);
    if (const auto dim = std::ssize(encoder.embed("a picture")); dim != model.dim) {
      throw Error(About(model.name), "its embeddings have {} values for text but {} for pictures",
                  dim, model.dim);
    }
    model.text_digest = encoder.digest();
  } catch (const Error& error) {
    monitor.warn(fmt::format("the model cannot be searched by words: {}", error.what()));
  }
}

// The encoder that was last asked for, and the setting that it serves.
template <class Encoder>
struct Loaded {
  static inline std::mutex mutex;
  static inline std::string setting;
  static inline std::shared_ptr<const Encoder> encoder;

  static std::shared_ptr<const Encoder> get(const std::string& wanted,
                                            std::string Model::* digest) {
    const std::scoped_lock lock(mutex);
    if (encoder && wanted == setting) return encoder;
    encoder.reset();
    encoder = load(parse_model(wanted).value(), digest);
    setting = wanted;
    return encoder;
  }

  static void keep(const Model& model, std::shared_ptr<const Encoder> loaded) {
    const std::scoped_lock lock(mutex);
    setting = to_string(model);
    encoder = std::move(loaded);
  }

  static std::shared_ptr<const Encoder> load(const Model& model, std::string Model::* digest) {
    try {
      auto loaded =
          std::make_shared<const Encoder>(model, find_model_files(model.folder, model.precision));
      if (loaded->digest() == model.*digest) return loaded;
      throw Error(About(model.folder), "{}",
                  model.is_checked ? "has changed since the collection was indexed"
                                   : "has changed, or ran differently in an earlier quadrat");
    } catch (const Error& error) {
      throw Error(
          About(std::string(error.subject())),
          "{}; `quadrat index --model {}` sets the model up again, and `--model none` drops it",
          error.cause(), model.name);
    }
  }
};

}  // namespace

PictureEncoder::PictureEncoder(const Model& model, const ModelFiles& files)
    : steps_(read_preprocessing(model.folder)) {
  const fs::path& path = files.picture_network;
  const Arithmetic arithmetic = arithmetic_for(model, path);
  network_ = is_checkpoint(path) ? Network(path, picture_graph(path, arithmetic, steps_.input))
                                 : Network(path);
  const auto size = network_.picture_size();
  if (!size) throw Error(About(path), "takes no pictures");
  if (size->area() > 0) steps_.fit_to(*size);
  digest_ = digest_of(path, arithmetic, steps_);

  // A collection goes on in the arithmetic of the vectors that it has.
  if (arithmetic == Arithmetic::quick_int8 &&
      model.digest == digest_of(path, Arithmetic::int8, steps_)) {
    network_ = Network(path, picture_graph(path, Arithmetic::int8, steps_.input));
    digest_ = model.digest;
  }
}

std::vector<Tensor> PictureEncoder::run(const Image& view) const {
  return network_.run({.size = view.size, .pixels = steps_.normalised(view)});
}

std::vector<float> PictureEncoder::embed(const Image& picture) const {
  return picture_embedding(run(steps_.view(picture)), network_.path());
}

PatchMap PictureEncoder::patches(const Image& square) const {
  return patch_embeddings(run(media::resize(square, steps_.input)), network_.path());
}

TextEncoder::TextEncoder(const Model& model, const ModelFiles& files)
    : tokenizer_(open_tokenizer(files.text_folder)), network_(open_text_network(model, files)) {
  if (!network_.text_length()) throw Error(About(network_.path()), "takes no text");
  if (const auto size = network_.picture_size()) {
    blank_picture_ = size->area() > 0 ? *size : read_preprocessing(model.folder).input;
  }
  if (!is_checkpoint(network_.path())) return;
  if (const Safetensors tensors(network_.path()); tensors.contains("logit_bias")) {
    odds_scale_ = std::exp(tensors.read("logit_scale", {1})[0]);
    odds_bias_ = tensors.read("logit_bias", {1})[0];
  }
}

std::string TextEncoder::digest() const { return network_hash(network_.path()); }

std::vector<float> TextEncoder::embed(std::string_view text) const {
  auto [ids, mask] = tokenizer_->encode(text, network_.text_length().value());
  return text_embedding(
      network_.run({.size = blank_picture_, .ids = std::move(ids), .mask = std::move(mask)}),
      network_.path());
}

Model inspect(Model model, const Monitor& monitor) {
  monitor.progress("Preparing the model", 0, 0);
  const ModelFiles files = find_model_files(model.folder, model.precision);
  auto encoder = std::make_shared<const PictureEncoder>(model, files);
  if (!encoder->preprocessing().is_stated) {
    monitor.warn(
        fmt::format("{}: has no preprocessor_config.json, so it is given pictures as "
                    "ImageNet's models are",
                    model.name));
  }
  const Network& network = encoder->network();
  const Size size = encoder->preprocessing().input;
  const std::vector<Tensor> outputs = network.run({.size = size});
  model.digest = encoder->digest();
  model.dim = static_cast<int>(picture_embedding(outputs, network.path()).size());
  // Tokens tell the shape of their grid only if it is square, and may be those of a text.
  const bool has_tokens =
      std::ranges::any_of(outputs, [](const Tensor& each) { return each.shape.size() == 3; });
  const bool has_grid = (size.width == size.height || !has_tokens) && !network.text_length();
  model.patch_dim = has_grid ? patch_embeddings(outputs, network.path()).dim : 0;
  if (network.text_length() || !files.text_network.empty()) {
    inspect_text_half(model, files, monitor);
  }
  Loaded<PictureEncoder>::keep(model, std::move(encoder));
  return model;
}

std::shared_ptr<const PictureEncoder> picture_encoder(const std::string& model) {
  return Loaded<PictureEncoder>::get(model, &Model::digest);
}

std::shared_ptr<const TextEncoder> text_encoder(const std::string& model) {
  return Loaded<TextEncoder>::get(model, &Model::text_digest);
}

}  // namespace quadrat::embedding
