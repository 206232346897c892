#include "operations/query/same_example.h"

#include "methods/landmarks/sighting.h"
#include "operations/query/whereabouts.h"
#include "protocol/requests/landmarks.h"
#include "protocol/workers/pool.h"
#include "records/band_settings.h"
#include "records/frame_times.h"
#include "storage/catalog/marks.h"
#include "storage/index/landmark_segment.h"

namespace quadrat {
namespace {

// A float holds any whole number of two bytes exactly, in a backup's text too.
void keep_survey(const Bytes& packed, const MediaInfo& info, const ExtractSettings& settings,
                 Example& example) {
  std::string bands = catalog::band_settings_for(info, settings);
  if (bands != example.band_settings) example.vectors.clear();
  example.band_settings = std::move(bands);
  std::vector<float>& values = example.vectors[landmarks::kSurveyVersion];
  values.clear();
  for (std::size_t i = 0; i + 1 < packed.size(); i += 2)
    values.push_back(packed[i] + 256 * packed[i + 1]);
}

Bytes packed_survey_of(const Example& example) {
  Bytes packed;
  for (const float value : example.vectors.at(landmarks::kSurveyVersion)) {
    const auto number = static_cast<std::uint16_t>(std::lround(value));
    packed.insert(packed.end(),
                  {static_cast<std::uint8_t>(number), static_cast<std::uint8_t>(number >> 8)});
  }
  return packed;
}

void require_one_frame(const Address& address, const MediaInfo& info) {
  check_times(address, info);
  if (info.kind == Kind::video && (!address.time || address.end)) {
    throw UsageError(About(to_string(address)),
                     "name the moment that shows the thing, as in {}#t=12.5",
                     address.path.filename().string());
  }
}

// Those of the picture, the page or the nearest key frame that lie in the address's region.
landmarks::Survey stored_survey_at(const Address& address, const catalog::Content& content,
                                   catalog::Database& database) {
  const int frame = frames_at(catalog::read_frame_times(database, content.id), address).first;
  const landmarks::Survey whole = stored_survey(database, content.id, frame);
  const Size size = content.info.size_of(frame);
  const Region all{0, 0, size.width, size.height};
  const Region region = intersection(address.region.value_or(all), all);
  const auto scaled = [&](int pixels) {
    return static_cast<int>(std::int64_t{pixels} * whole.size.width / size.width);
  };
  return cropped(whole,
                 {scaled(region.x), scaled(region.y), scaled(region.width), scaled(region.height)});
}

}  // namespace

bool has_survey(const Example& example, const ExtractSettings& settings) {
  return example.vectors.contains(landmarks::kSurveyVersion) &&
         (example.band_settings.empty() || example.band_settings == band_settings(settings));
}

void survey_in_worker(Example& example, const ExtractSettings& settings, Collection& collection,
                      const Monitor& monitor) {
  const auto [survey, info] =
      collection.workers().call(requests::SurveyExample{example.address, settings}, monitor);
  require_one_frame(example.address, info);
  keep_survey(survey, info, settings, example);
}

void resolve_same_example(Example& example, Collection& collection, StoredItems& items,
                          const Monitor& monitor) {
  const ExtractSettings& settings = items.index().format.settings();
  const auto content = (example.vectors.empty() ? locate_anew : locate)(example, items.database(),
                                                                        items.presences(), monitor);
  if (has_survey(example, settings)) return;
  if (example.presence == Presence::here) {
    survey_in_worker(example, settings, collection, monitor);
    return;
  }
  if (content) require_one_frame(example.address, content->info);
  const auto stored =
      content ? stored_survey_at(example.address, *content, items.database()) : landmarks::Survey{};
  if (stored.landmarks.empty()) {
    throw Error(About(to_string(example.address)),
                "is {}, and the collection has no landmarks of it",
                example.presence == Presence::offline ? "offline" : "gone or has changed");
  }
  keep_survey(pack_survey(stored), content->info, settings, example);
}

landmarks::Survey survey_of(const Example& example) {
  landmarks::Survey survey = landmarks::unpack_survey(packed_survey_of(example));
  if (std::ssize(survey.landmarks) < landmarks::kFewestLandmarks) {
    throw UsageError(
        About(to_string(example.address)),
        "has too little detail to be recognised in another picture; give a larger or sharper view");
  }
  return survey;
}

}  // namespace quadrat
