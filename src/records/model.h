#pragma once

// What a collection remembers of its neural model: enough to search without the model's files.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "quadrat/records/record.h"

namespace quadrat {

inline constexpr std::string_view kModelBlock = "model";

// The files of a checkpoint: all of it, or what pictures need until words are first used.
inline constexpr std::string_view kCheckpoint = "model.safetensors";
inline constexpr std::string_view kPictureTower = "model.safetensors.pictures";

struct Model {
  std::string name;         // as `index --model` takes it
  std::string folder;       // where its files were last seen
  std::string precision;    // "int8", "float", or empty for the model's default
  std::string digest;       // of its picture network and its preprocessing
  std::string text_digest;  // of its text network; empty if it has none
  int dim = 0;              // of a picture's embedding
  int patch_dim = 0;        // 0 if it has no patch embeddings
  bool is_checked = false;  // false if 0.2.0 set it up, or its download could not be checked

  // "owner/name" on the Hugging Face hub; empty for a model that was given as a folder.
  std::string repository() const;
  bool reads_text() const { return !text_digest.empty(); }
  Extractor picture_extractor() const;
};

// Whether this may follow a colon in a model's name.
bool is_precision(std::string_view text);

// A model as ExtractSettings::model holds it, and back. Empty text is no model.
std::string to_string(const Model& model);
std::optional<Model> parse_model(const std::string& text);

// None unless the settings ask for tiles and their model has patch embeddings.
std::optional<Extractor> patch_extractor(const ExtractSettings& settings);

// Where the model "owner/name" of the Hugging Face hub is kept once downloaded.
std::filesystem::path download_folder(std::string_view repository);

// Whether only the picture tower has been fetched into that folder so far.
bool lacks_text_tower(const std::filesystem::path& folder);

// A file in that folder which exists once the download is finished.
std::filesystem::path download_receipt(const std::filesystem::path& folder,
                                       std::string_view precision);

}  // namespace quadrat
