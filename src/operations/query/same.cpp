#include "operations/query/same.h"

#include <algorithm>

#include "base/parallel.h"
#include "operations/query/same_example.h"
#include "protocol/requests/analysers.h"
#include "records/frame_times.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/landmarks.h"
#include "storage/catalog/selecting.h"
#include "storage/index/landmark_index.h"
#include "storage/index/segment_kinds.h"

namespace quadrat {
namespace {

using FrameOfFile = LandmarkSegment::FrameOfFile;
using Sightings = std::map<int, landmarks::Sighting>;

// Returns how many were dropped.
std::size_t drop_files_without_landmarks(Selection& selection, StoredItems& items) {
  const catalog::Analysis wanted = landmark_analysis(items.index().format.settings());
  const catalog::Analysis look{kLook};
  if (catalog::count_analyses(items.database(), wanted).done ==
      catalog::count_analyses(items.database(), look).any) {
    return 0;
  }
  return std::ranges::count_if(catalog::files_lacking(items.database(), wanted),
                               [&](catalog::FileId file) { return selection.drop_file(file); });
}

std::vector<FrameOfFile> suspects_of(const landmarks::Survey& example, const LandmarkIndex& index,
                                     int threads) {
  std::vector<std::vector<FrameOfFile>> of_segments(index.size());
  parallel_for(index.size(), threads,
               [&](std::size_t i) { of_segments[i] = index[i]->suspects(example); });
  std::vector<FrameOfFile> suspects;
  for (const auto& some : of_segments) suspects.insert(suspects.end(), some.begin(), some.end());
  return suspects;
}

// Keeps the better sighting where another example has given one.
void examine(std::span<const FrameOfFile> suspects, const landmarks::Survey& example,
             catalog::Database& database, int threads, std::map<catalog::FileId, Sightings>& found,
             const Monitor& monitor) {
  constexpr std::size_t kBatch = 256;
  for (std::size_t done = 0; done < suspects.size(); done += kBatch) {
    monitor.progress("Comparing", static_cast<double>(done), static_cast<double>(suspects.size()));
    const auto batch = suspects.subspan(done, std::min(kBatch, suspects.size() - done));
    std::vector<landmarks::Survey> surveys;
    for (const auto& [file, frame] : batch) {
      surveys.push_back(stored_survey(database, catalog::find_file(database, file).value().content,
                                      static_cast<int>(frame)));
    }
    std::vector<std::optional<landmarks::Sighting>> sightings(batch.size());
    parallel_for(batch.size(), threads,
                 [&](std::size_t i) { sightings[i] = find_sighting(example, surveys[i]); });
    for (std::size_t i = 0; i < batch.size(); ++i) {
      if (!sightings[i]) continue;
      landmarks::Sighting& best = found[batch[i].file][static_cast<int>(batch[i].frame)];
      if (sightings[i]->landmarks > best.landmarks) best = *sightings[i];
    }
  }
}

int most_landmarks(const SightedFile& file) {
  int most = 0;
  for (const auto& [frame, sighting] : file.by_frame) most = std::max(most, sighting.landmarks);
  return most;
}

Region box_around(std::span<const Corner> corners, Size picture) {
  const auto extent = [&](int axis, int side) {
    const auto [least, most] =
        std::ranges::minmax(corners, {}, [&](const Corner& corner) { return corner[axis]; });
    const int first = static_cast<int>(std::clamp(std::floor(least[axis]), 0.0, side - 1.0));
    return std::pair(
        first,
        static_cast<int>(std::clamp(std::ceil(most[axis]), first + 1.0, 1.0 * side)) - first);
  };
  const auto [x, width] = extent(0, picture.width);
  const auto [y, height] = extent(1, picture.height);
  return {x, y, width, height};
}

Hit hit_of(const SightedFile& file, int frame) {
  const FileFacts& facts = file.facts;
  const landmarks::Sighting& sighting = file.by_frame.at(frame);
  const Size size = facts.info.size_of(frame);
  const auto to_a_tenth = [](double pixels) { return std::round(10 * pixels) / 10; };
  std::vector<Corner> corners;
  corners.reserve(sighting.corners.size());
  for (const auto [x, y] : sighting.corners) {
    corners.push_back({to_a_tenth(1.0 * x * size.width), to_a_tenth(1.0 * y * size.height)});
  }
  // Its bounds on the ground are those of the thing, but its address is that of the whole frame.
  Address address = frame_address(facts.path, facts.info, facts.frames, frame);
  address.region = box_around(corners, size);
  Hit hit = hit_at(address, facts, frame);
  hit.region = std::exchange(hit.address.region, std::nullopt);
  hit.corners = std::move(corners);
  hit.score = sighting.landmarks;
  hit.distance = 1.0 / sighting.landmarks;
  hit.presence = file.presence;
  return hit;
}

// In order of page or time.
std::vector<Hit> hits_in(const SightedFile& file) {
  const std::vector<Frame>& key_frames = file.facts.frames;
  std::vector<Hit> hits;
  for (const auto& [frame, sighting] : file.by_frame) {
    Hit hit = hit_of(file, frame);
    if (!key_frames.empty()) {
      hit.start = key_frames.at(frame).start;
      hit.end = key_frames.at(frame).end;
    }
    const bool goes_on = !key_frames.empty() && file.by_frame.contains(frame - 1) &&
                         file.facts.shot_of(frame).first < frame;
    if (!goes_on) {
      hits.push_back(std::move(hit));
      continue;
    }
    hit.start = hits.back().start;
    hits.back().end = hit.end;
    if (hit.score > hits.back().score) hits.back() = std::move(hit);
  }
  return hits;
}

}  // namespace

void check_same(const Query& query) {
  if (!query.same) return;
  const auto is_unliked = [](const Example& example) { return example.relevance < 0; };
  const std::pair<bool, const char*> others[] = {
      {std::ranges::any_of(query.examples, is_unliked), "unliked examples"},
      {!query.text.empty() || !query.not_text.empty(), "words"},
      {!query.labels.empty(), "a layout or shares"},
      {query.tiles, "tiles"},
      {query.plain, "plain"},
      {!query.weights.empty(), "weights"},
      {query.learner != feedback::Learner::automatic, "a learner"},
      {query.first_layer_only || query.keep || query.within || query.explain,
       "layer, keep, within or explain"}};
  for (const auto& [is_given, what] : others) {
    if (is_given)
      throw UsageError(About("same"), "matches the details of an example, so it cannot go with {}",
                       what);
  }
  if (std::ranges::none_of(query.examples, &Example::relevance)) {
    throw UsageError(About("same"), "needs an example that shows the thing");
  }
}

void rehearse_same(Collection& collection, const Query& query, const Monitor& monitor) {
  CollectionCorpus corpus(collection, query, monitor);
  corpus.fill_in_query();
  for (const Example& example : corpus.query().examples) survey_of(example);
  LeftOut left_out;
  rows_for(collection, corpus.query(), {}, corpus.items(), left_out);
}

void prepare_landmarks(Collection& collection, const Monitor& monitor) {
  collection.require_exists();
  if (!catalog::has_extra(collection.read().database(), kLandmarks)) {
    throw Error(
        About(collection.folder()),
        "has no landmarks to find the same thing by; `quadrat index --landmarks` adds them");
  }
  prepare_landmark_index(collection, monitor);
}

std::vector<SightedFile> sight(Collection& collection, CollectionCorpus& corpus, LeftOut& left_out,
                               const Monitor& monitor) {
  const Query& query = corpus.query();
  StoredItems& items = corpus.items();
  Selection selection = rows_for(collection, query, {}, items, left_out);
  left_out.unreached = drop_files_without_landmarks(selection, items);
  const LandmarkIndex index = landmark_index(collection, items.database(), monitor);

  std::map<catalog::FileId, Sightings> found;
  for (const Example& example : query.examples) {
    const landmarks::Survey survey = survey_of(example);
    std::vector<FrameOfFile> suspects = suspects_of(survey, index, collection.threads());
    std::erase_if(suspects, [&](const FrameOfFile& suspect) {
      const auto row = items.index().find({suspect.file, static_cast<int>(suspect.frame), -1});
      return !row || !selection.allows(*row);
    });
    examine(suspects, survey, items.database(), collection.threads(), found, monitor);
  }

  std::vector<SightedFile> files;
  files.reserve(found.size());
  for (auto& [file, sightings] : found)
    files.push_back({items.facts(file), items.presence(file), std::move(sightings)});
  std::ranges::sort(files, {}, [](const SightedFile& file) {
    return std::pair(-most_landmarks(file), std::string_view(file.facts.path));
  });
  files.resize(std::min<std::size_t>(files.size(), query.k));
  return files;
}

Answer answer_of(std::span<const SightedFile> files, const Query& query, const LeftOut& left_out,
                 const Monitor& monitor) {
  const auto keep_best = [](std::vector<Hit>& hits, std::size_t count) {
    std::ranges::sort(hits, {}, [](const Hit& hit) {
      return std::tuple(hit.distance, std::string_view(hit.address.path.native()), hit.frame);
    });
    hits.resize(std::min(hits.size(), count));
  };
  Answer answer{.examples = query.examples, .unreached = left_out.unreached};
  for (const SightedFile& file : files) {
    std::vector<Hit> own = hits_in(file);
    keep_best(own, query.per_file.value_or(query.k));
    std::ranges::move(own, std::back_inserter(answer.hits));
  }
  keep_best(answer.hits, query.k);
  left_out.warn(query, monitor);
  return answer;
}

Answer search_for_same(Collection& collection, const Query& query, const Monitor& monitor) {
  prepare_landmarks(collection, monitor);
  CollectionCorpus corpus(collection, query, monitor);
  corpus.fill_in_query();
  LeftOut left_out;
  const std::vector<SightedFile> files = sight(collection, corpus, left_out, monitor);
  Answer answer = answer_of(files, corpus.query(), left_out, monitor);
  answer.last_content = catalog::last_content(corpus.items().database());
  return answer;
}

}  // namespace quadrat
