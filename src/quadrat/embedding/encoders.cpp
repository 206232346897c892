#include "quadrat/embedding/encoders.h"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <utility>

#include "quadrat/base/hash.h"
#include "quadrat/embedding/folder.h"
#include "quadrat/media/pixels.h"

namespace quadrat::embedding {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kLargestEmbedding = 4096;

bool is_checkpoint(const fs::path& path) { return path.filename() == kCheckpoint; }

bool quantises(const Model& model, const fs::path& path) {
  return is_checkpoint(path) && model.precision != "float";
}

fs::path text_network_of(const ModelFiles& files) {
  return files.text_network.empty() ? files.picture_network : files.text_network;
}

// The first output that has one of the names, in their order; else the first of all.
const Tensor& choose(const std::vector<Tensor>& outputs,
                     std::initializer_list<std::string_view> names, const fs::path& network) {
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(outputs, name, &Tensor::name);
    if (found != outputs.end()) return *found;
  }
  if (outputs.empty()) throw Error("{}: has no output of 32-bit floats", network.string());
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
    throw Error("{}: gave values that are not finite", network.string());
  }
}

std::vector<float> as_embedding(const Tensor& tensor, const fs::path& network) {
  std::vector<float> vector = pooled(tensor);
  if (vector.empty() || vector.size() > kLargestEmbedding) {
    throw Error("{}: its embedding has {} values, not from 1 to {}", network.string(),
                vector.size(), kLargestEmbedding);
  }
  check_finite(vector, network);
  normalise(vector);
  return vector;
}

// A model whose text half is of no use still serves for pictures.
void inspect_text_half(Model& model, const Monitor& monitor) {
  try {
    const TextEncoder encoder(model);
    if (const auto dim = std::ssize(encoder.embed("a picture")); dim != model.dim) {
      throw Error("its embeddings have {} values for text but {} for pictures", dim, model.dim);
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
      auto loaded = std::make_shared<const Encoder>(model);
      if (loaded->digest() == model.*digest) return loaded;
      throw Error("{}: has changed since the collection was indexed", model.folder);
    } catch (const Error& error) {
      throw Error(
          "{}; `quadrat index --model {}` sets the model up again, and `--model none` drops it",
          error.what(), model.name);
    }
  }
};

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

PictureEncoder::PictureEncoder(const Model& model)
    : PictureEncoder(model, find_model_files(model.folder, model.precision).picture_network) {}

PictureEncoder::PictureEncoder(const Model& model, fs::path path)
    : path_(std::move(path)),
      steps_(read_preprocessing(model.folder)),
      network_(is_checkpoint(path_) ? Network(path_, steps_.input, quantises(model, path_))
                                    : Network(path_)) {
  const auto size = network_.picture_size();
  if (!size) throw Error("{}: takes no pictures", path_.string());
  if (size->area() > 0) steps_.fit_to(*size);
  const std::string key =
      fmt::format("{} {} {}", network_hash(path_), quantises(model, path_), steps_.key());
  digest_ = fmt::format("{:016x}", checksum(std::as_bytes(std::span(key))));
}

std::vector<Tensor> PictureEncoder::run(const Image& view) const {
  return network_.run({.size = view.size, .pixels = steps_.normalised(view)});
}

std::vector<float> PictureEncoder::embed(const Image& picture) const {
  const std::vector<Tensor> outputs = run(steps_.view(picture));
  return as_embedding(
      choose(outputs, {"image_embeds", "pooler_output", "last_hidden_state"}, path_), path_);
}

PatchMap PictureEncoder::patches(const Image& square) const {
  // In a network that holds both halves, the hidden state may be the text's.
  if (network_.text_length()) return {};
  const std::vector<Tensor> outputs = run(media::resize(square, steps_.input));
  PatchMap map = as_patches(choose(outputs, {"last_hidden_state"}, path_));
  check_finite(map.values, path_);
  const bool is_usable = map.grid.area() > 1 && std::cmp_less_equal(map.dim, kLargestEmbedding);
  return is_usable ? std::move(map) : PatchMap{};
}

TextEncoder::TextEncoder(const Model& model)
    : path_(text_network_of(find_model_files(model.folder, model.precision))), network_(path_) {
  const fs::path folder = find_model_files(model.folder, model.precision).text_folder;
  tokenizer_ = open_tokenizer(folder);
  if (!tokenizer_) throw Error("{}: has neither CLIP's tokenizer nor SigLIP's", folder.string());
  if (!network_.text_length()) throw Error("{}: takes no text", path_.string());
  if (const auto size = network_.picture_size()) {
    blank_picture_ = size->area() > 0 ? *size : read_preprocessing(model.folder).input;
  }
}

std::string TextEncoder::digest() const { return network_hash(path_); }

std::vector<float> TextEncoder::embed(std::string_view text) const {
  auto [ids, mask] = tokenizer_->encode(text, network_.text_length().value());
  const std::vector<Tensor> outputs =
      network_.run({.size = blank_picture_, .ids = std::move(ids), .mask = std::move(mask)});
  const Tensor& chosen = choose(outputs, {"text_embeds", "pooler_output"}, path_);
  if (chosen.shape.size() != 2) throw Error("{}: has no output 'text_embeds'", path_.string());
  return as_embedding(chosen, path_);
}

Model inspect(Model model, const Monitor& monitor) {
  auto encoder = std::make_shared<const PictureEncoder>(model);
  if (!encoder->preprocessing().is_stated) {
    monitor.warn(
        fmt::format("{}: has no preprocessor_config.json, so it is given pictures as "
                    "ImageNet's models are",
                    model.name));
  }
  const Image blank = media::blank_image(encoder->preprocessing().input);
  model.digest = encoder->digest();
  model.dim = static_cast<int>(encoder->embed(blank).size());
  model.patch_dim = encoder->patches(blank).dim;
  if (encoder->network().text_length() ||
      !find_model_files(model.folder, model.precision).text_network.empty()) {
    inspect_text_half(model, monitor);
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
