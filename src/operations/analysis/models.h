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
  double work = 1;  // against a transformer of the base size
};

// Each has been run on its real weights. The first is the one to offer.
std::span<const RecommendedModel> recommended_models();

std::optional<Model> model_in_use(Collection& collection);

// Whether the collection has no model, and its user has not declined one. A shard has no such user.
bool should_offer_model(Collection& collection);
void decline_model(Collection& collection, const Monitor& monitor);

// What a picture of this collection costs on this machine, with all the collection's threads at
// work.
struct Pace {
  double reading = 0;
  double network = 0;

  double seconds_for(const RecommendedModel& model) const { return reading + model.work * network; }
};
Pace measure_pace(Collection& collection, const Monitor& monitor);

// Downloads whatever the collection's model still lacks to read words, if it reads any.
void fetch_words(Collection& collection, const Monitor& monitor);

// Throws an Error that says what to do unless the settings have a model that reads text.
Model model_for_words(const ExtractSettings& settings);

// Finds what `index --model` names, downloading it if need be, and has a worker try it. Returns it
// as ExtractSettings holds it.
std::string set_up_model(Collection& collection, const std::string& name, const Monitor& monitor);

// The stored model, as `index` should go on with it. One that 0.2.0 set up is set up anew, which
// changes its digest if its download was bad or its arithmetic is gone. It stays as it is while its
// folder is away, and with a warning if it fails.
std::string renewed_model(Collection& collection, const std::string& model, const Monitor& monitor);

// Mends a damaged download, and throws if the settings have a model that cannot be loaded. No file
// is then blamed for that.
void require_model_works(Collection& collection, const ExtractSettings& settings,
                         const Monitor& monitor);

}  // namespace quadrat
