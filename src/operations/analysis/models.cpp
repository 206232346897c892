#include "operations/analysis/models.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/text.h"
#include "protocol/requests/models.h"
#include "protocol/workers/pool.h"
#include "records/json.h"

namespace quadrat {
namespace fs = std::filesystem;
namespace {

// "owner/name", in the characters that the hub allows.
bool is_repository(std::string_view name) {
  const auto is_part = [](std::string_view part) {
    return !part.empty() && part[0] != '.' && std::ranges::all_of(part, [](unsigned char letter) {
      return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    });
  };
  const auto parts = split(name, '/');
  return parts.size() == 2 && std::ranges::all_of(parts, is_part);
}

}  // namespace

std::span<const RecommendedModel> recommended_models() {
  static constexpr RecommendedModel kModels[] = {
      {"google/siglip-base-patch16-224", "Words and pictures; the first choice", "Apache-2.0", 813,
       true},
      {"facebook/dinov2-small", "Pictures and tiles at a third of the work; no words", "Apache-2.0",
       88, false},
      {"Xenova/clip-vit-base-patch32", "Words and pictures, coarser; not tested with its weights",
       "MIT", 608, true},
      {"Xenova/siglip-base-patch16-224",
       "The first as ONNX files: slower, but describes tiles too; not tested with its weights",
       "Apache-2.0", 815, true},
  };
  return kModels;
}

std::optional<Model> model_in_use(Collection& collection) {
  return parse_model(collection.settings().extract.model);
}

std::string set_up_model(Collection& collection, const std::string& name, const Monitor& monitor) {
  if (fold_case(name) == "none") return "";
  if (trim(name).empty()) throw UsageError(About("model"), "give a name or a folder, or none");
  Model model{.name = name, .digest = model_in_use(collection).value_or(Model()).digest};
  std::string place = name;
  for (const std::string precision : {"int8", "int8-v1", "float"}) {
    if (!name.ends_with(":" + precision)) continue;
    model.precision = precision;
    place.resize(name.rfind(':'));
  }

  requests::SetUpModel request;
  std::error_code ignored;
  if (const fs::path folder = absolute_path(place); fs::is_directory(folder, ignored)) {
    model.folder = fs::canonical(folder);
    model.name = model.folder + name.substr(place.size());
  } else if (fs::exists(folder, ignored)) {
    throw UsageError(About(place), "is a file; name the model's folder");
  } else if (is_repository(place)) {
    model.folder = download_folder(place);
    request.repository = place;
  } else {
    throw UsageError(About(place),
                     "is neither a folder nor a name such as {}; `quadrat models` lists some",
                     recommended_models()[0].name);
  }
  request.model = to_string(model);
  return collection.workers().call(request, monitor);
}

void require_model_works(Collection& collection, const ExtractSettings& settings,
                         const Monitor& monitor) {
  if (settings.model.empty()) return;
  collection.workers().call(requests::LoadModel{settings.model}, monitor);
}

}  // namespace quadrat
