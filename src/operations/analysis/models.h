#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "quadrat/collection/collection.h"
#include "records/model.h"

namespace quadrat {

struct RecommendedModel {
  std::string_view name;
  std::string_view summary;
  std::string_view licence;
  int megabytes = 0;  // to download
  bool reads_text = false;
};

// The first is the one to suggest for words.
std::span<const RecommendedModel> recommended_models();

std::optional<Model> model_in_use(Collection& collection);

// Finds what `index --model` names, downloading it if need be, and has a worker try it. Returns it
// as ExtractSettings holds it.
std::string set_up_model(Collection& collection, const std::string& name, const Monitor& monitor);

// Throws if the settings have a model that cannot be loaded. No file is then blamed for that.
void require_model_works(Collection& collection, const ExtractSettings& settings,
                         const Monitor& monitor);

}  // namespace quadrat
