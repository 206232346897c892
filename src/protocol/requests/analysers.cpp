#include "protocol/requests/analysers.h"

#include <algorithm>
#include <optional>

#include "methods/features/features.h"
#include "methods/landmarks/survey.h"
#include "records/model.h"

namespace quadrat {
namespace {

using enum Analyser::Output;
using IfWanted = std::optional<Extractor>;

struct Row {
  const char* name;
  IndexPass pass;
  Analyser::Output output;
  IfWanted (*extractor)(const ExtractSettings&);
  bool is_extra = false;  // wanted only by name
};

constexpr Row kAnalysers[] = {
    {kLook, IndexPass::first, frame_vectors,
     [](const ExtractSettings&) -> IfWanted { return features::picture_extractor(); }},
    {kMoments, IndexPass::first, moments,
     [](const ExtractSettings&) -> IfWanted { return Extractor{"moments/1"}; }},
    {"tiles", IndexPass::second, tile_vectors,
     [](const ExtractSettings& settings) {
       return settings.tiles ? IfWanted(features::tile_extractor(settings.tile_size)) : IfWanted();
     }},
    {kLandmarks, IndexPass::second, Analyser::Output::landmarks,
     [](const ExtractSettings&) -> IfWanted {
       return Extractor{quadrat::landmarks::kSurveyVersion};
     },
     /*is_extra=*/true},
    {"model", IndexPass::third, frame_vectors,
     [](const ExtractSettings& settings) {
       const auto model = parse_model(settings.model);
       return model ? IfWanted(model->picture_extractor()) : IfWanted();
     }},
    {"patches", IndexPass::third, tile_vectors, patch_extractor},
};

}  // namespace

std::vector<Analyser> analysers_for(const ExtractSettings& settings,
                                    std::span<const std::string> extras) {
  std::vector<Analyser> wanted;
  for (const Row& row : kAnalysers) {
    if (row.is_extra && std::ranges::count(extras, row.name) == 0) continue;
    if (IfWanted extractor = row.extractor(settings)) {
      wanted.push_back({row.name, row.pass, row.output, std::move(*extractor)});
    }
  }
  return wanted;
}

bool analyse_alike(const ExtractSettings& a, const ExtractSettings& b) {
  return band_settings(a) == band_settings(b) &&
         std::ranges::equal(analysers_for(a), analysers_for(b), {}, &Analyser::extractor,
                            &Analyser::extractor);
}

}  // namespace quadrat
