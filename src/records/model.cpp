#include "records/model.h"

#include "base/environment.h"
#include "base/files.h"
#include "quadrat/base/error.h"
#include "records/json.h"

namespace quadrat {
namespace {

// Against 1 for each of the other blocks; see docs/figures.md.
constexpr float kPictureWeight = 2;
constexpr float kImageTextWeight = 8;  // such a model keeps all pictures in a narrow cone
constexpr float kPatchWeight = 1;

std::filesystem::path downloads() {
  if (const auto chosen = from_environment({"QUADRAT_MODELS"}); !chosen.empty())
    return absolute_path(chosen);
  const std::string cache = from_environment({"XDG_CACHE_HOME"});
  return absolute_path(cache.empty() ? "~/.cache" : cache) / "quadrat" / "models";
}

}  // namespace

QUADRAT_DEFINE_JSON(Model, name, folder, precision, digest, text_digest, dim, patch_dim, is_checked)

std::string Model::repository() const {
  return name.starts_with('/') ? "" : name.substr(0, name.find(':'));
}

Extractor Model::picture_extractor() const {
  const float weight = reads_text() ? kImageTextWeight : kPictureWeight;
  return {fmt::format("model/1 {}", digest), {{std::string(kModelBlock), dim, weight}}};
}

std::optional<Extractor> patch_extractor(const ExtractSettings& settings) {
  const auto model = parse_model(settings.model);
  if (!settings.tiles || !model || model->patch_dim == 0) return std::nullopt;
  return Extractor{fmt::format("patches/1 {} size={}", model->digest, settings.tile_size),
                   {{std::string(kModelBlock), model->patch_dim, kPatchWeight}}};
}

bool is_precision(std::string_view text) { return text == "int8" || text == "float"; }

std::string to_string(const Model& model) { return dump(model); }

std::optional<Model> parse_model(const std::string& text) {
  if (text.empty()) return std::nullopt;
  auto model = parse_json(text, "the collection's model").get<Model>();
  if (!model.precision.empty() &&
      !is_precision(model.precision)) {  // one that is no longer offered
    model.name.resize(model.name.rfind(':'));
    model.precision.clear();
  }
  return model;
}

std::filesystem::path download_folder(std::string_view repository) {
  return downloads() / repository;
}

bool lacks_text_tower(const std::filesystem::path& folder) {
  std::error_code ignored;
  return std::filesystem::exists(folder / kPictureTower, ignored) &&
         !std::filesystem::exists(folder / kCheckpoint, ignored);
}

std::filesystem::path download_receipt(const std::filesystem::path& folder,
                                       std::string_view precision) {
  return folder / (precision == "int8" ? ".complete-int8" : ".complete");
}

}  // namespace quadrat
