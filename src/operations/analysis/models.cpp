#include "operations/analysis/models.h"

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/text.h"
#include "protocol/requests/models.h"
#include "protocol/workers/pool.h"
#include "records/json.h"
#include "storage/catalog/selecting.h"
#include "storage/catalog/settings.h"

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

// A few, from all over the collection.
std::vector<fs::path> sample_pictures(catalog::Database& database) {
  constexpr catalog::FileId kCount = 7;
  const catalog::FileId last = catalog::last_file(database);
  std::vector<fs::path> paths;
  for (catalog::FileId id = last; id > 0; id -= last / kCount + 1) {
    if (const auto path = catalog::path_of_picture(database, id)) paths.emplace_back(*path);
  }
  return paths;
}

}  // namespace

std::span<const RecommendedModel> recommended_models() {
  static constexpr RecommendedModel kModels[] = {
      {"google/siglip2-base-patch16-224", "Words in many languages, and pictures; the first choice",
       "Apache-2.0", 1505, true},
      {"google/siglip-base-patch16-224", "English words and pictures", "Apache-2.0", 813, true},
      {"facebook/dinov2-small", "Pictures and tiles at under half the work; no words", "Apache-2.0",
       88, false, 0.4},
  };
  return kModels;
}

Model model_for_words(const ExtractSettings& settings) {
  const auto model = parse_model(settings.model);
  if (!model || !model->reads_text()) {
    const RecommendedModel& suggested = recommended_models()[0];
    // 0.2.0 ran this model, but did not fetch its tokenizer.
    if (model && !model->is_checked && model->repository() == suggested.name) {
      throw Error(About(model->name), "was set up without its words; `quadrat index` adds them");
    }
    throw Error("{}; `quadrat index --model {}` adds one that does ({} MB, downloaded once)",
                model ? fmt::format("the model {} does not read words", model->name)
                      : "the collection has no model that reads words",
                suggested.name, fmt::group_digits(suggested.megabytes));
  }
  return *model;
}

std::optional<Model> model_in_use(Collection& collection) {
  return parse_model(collection.settings().extract.model);
}

bool should_offer_model(Collection& collection) {
  if (!collection.exists()) return false;
  const catalog::Settings settings = collection.settings();
  return settings.extract.model.empty() && settings.shard.count == 1 &&
         !catalog::is_model_declined(collection.read().database());
}

void decline_model(Collection& collection, const Monitor& monitor) {
  Session session = collection.write(&monitor);
  catalog::decline_model(session.database());
  session.commit();
}

Pace measure_pace(Collection& collection, const Monitor& monitor) {
  requests::TimeModel request;
  if (collection.exists()) request.samples = sample_pictures(collection.read().database());
  const auto [reading, network] = collection.workers().call(request, monitor);
  return {reading / collection.threads(), network / collection.threads()};
}

void fetch_words(Collection& collection, const Monitor& monitor) {
  const std::string model = collection.settings().extract.model;
  if (!parse_model(model).value_or(Model()).reads_text()) return;
  collection.workers().call(requests::EmbedText{model, {}}, monitor);
}

std::string set_up_model(Collection& collection, const std::string& name, const Monitor& monitor) {
  if (fold_case(name) == "none") return "";
  if (trim(name).empty()) throw UsageError(About("model"), "give a name or a folder, or none");
  Model model{.name = name, .digest = model_in_use(collection).value_or(Model()).digest};
  std::string place = name;
  if (const auto parts = split(name, ':'); parts.size() > 1 && is_precision(parts.back())) {
    model.precision = parts.back();
    place.resize(name.rfind(':'));
  }

  std::error_code ignored;
  if (const fs::path folder = absolute_path(place); fs::is_directory(folder, ignored)) {
    model.folder = fs::canonical(folder);
    model.name = model.folder + name.substr(place.size());
  } else if (fs::exists(folder, ignored)) {
    throw UsageError(About(place), "is a file; name the model's folder");
  } else if (is_repository(place)) {
    model.folder = download_folder(place);
  } else {
    throw UsageError(About(place),
                     "is neither a folder nor a name such as {}; `quadrat models` lists some",
                     recommended_models()[0].name);
  }
  return collection.workers().call(requests::SetUpModel{to_string(model)}, monitor);
}

std::string renewed_model(Collection& collection, const std::string& model,
                          const Monitor& monitor) {
  const std::optional<Model> old = parse_model(model);
  if (!old || old->is_checked) return model;
  Model named{old->name, old->folder, old->precision, old->digest};
  std::error_code ignored;
  if (!named.repository().empty() && !fs::exists(named.folder, ignored)) {
    named.folder = download_folder(named.repository());  // the collection may be on a new machine
  }
  if (!fs::exists(named.folder, ignored)) return model;
  try {
    return collection.workers().call(requests::SetUpModel{to_string(named)}, monitor);
  } catch (const Error& error) {
    monitor.warn(fmt::format("the model could not be set up anew: {}", error.what()));
    return model;
  }
}

void require_model_works(Collection& collection, const ExtractSettings& settings,
                         const Monitor& monitor) {
  if (settings.model.empty()) return;
  collection.workers().call(requests::LoadModel{settings.model}, monitor);
}

}  // namespace quadrat
