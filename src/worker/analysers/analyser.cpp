#include "worker/analysers/analyser.h"

#include <algorithm>
#include <map>

namespace quadrat::analysers {
namespace {

template <class Kind>
std::map<std::string_view, Kind>& registered() {
  static std::map<std::string_view, Kind> by_name;
  return by_name;
}

}  // namespace

Registration::Registration(std::string_view name, FrameAnalyser analyser) {
  registered<FrameAnalyser>()[name] = analyser;
}

Registration::Registration(std::string_view name, TileAnalyser analyser) {
  registered<TileAnalyser>()[name] = analyser;
}

Registration::Registration(std::string_view name, LandmarkAnalyser analyser) {
  registered<LandmarkAnalyser>()[name] = analyser;
}

Team::Team(ExtractSettings settings) : settings(std::move(settings)) {
  for (const Analyser& analyser : analysers_for(this->settings)) enlist(analyser);
}

Team::Team(ExtractSettings settings, std::span<const std::string> names)
    : settings(std::move(settings)) {
  for (const Analyser& analyser : analysers_for(this->settings, names)) {
    if (std::ranges::count(names, analyser.name) > 0) enlist(analyser);
  }
}

// Moments need no member: they come of finding a video's key frames.
void Team::enlist(const Analyser& analyser) {
  looks |= analyser.name == kLook;
  if (analyser.output == Analyser::Output::frame_vectors) {
    of_frames.emplace_back(analyser.extractor.id, registered<FrameAnalyser>().at(analyser.name));
  } else if (analyser.output == Analyser::Output::tile_vectors) {
    of_tiles.emplace_back(analyser.extractor.id, registered<TileAnalyser>().at(analyser.name));
  } else if (analyser.output == Analyser::Output::landmarks) {
    of_landmarks = registered<LandmarkAnalyser>().at(analyser.name);
  }
}

}  // namespace quadrat::analysers
