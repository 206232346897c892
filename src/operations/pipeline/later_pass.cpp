#include "operations/pipeline/later_pass.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "methods/landmarks/survey.h"
#include "operations/analysis/models.h"
#include "operations/analysis/progress.h"
#include "operations/pipeline/attempts.h"
#include "operations/pipeline/queue.h"
#include "protocol/requests/pictures.h"
#include "protocol/workers/pool.h"
#include "storage/catalog/extras.h"
#include "storage/catalog/landmarks.h"

namespace quadrat {
namespace {

using State = catalog::Analysis::State;

// A content, a file to read it from, and the analysers that it wants.
struct Want {
  catalog::ContentId content = 0;
  const FoundFile* file = nullptr;
  std::set<const Analyser*> analysers;
};

std::vector<Want> find_wants(catalog::Database& database, std::span<const Analyser> analysers,
                             std::span<const std::string> roots, std::span<const FoundFile> at_hand,
                             const ExtractSettings& settings) {
  std::vector<Want> wants;
  std::unordered_map<catalog::ContentId, std::size_t> positions;
  for (const Analyser& analyser : analysers) {
    catalog::Analysis wanted = analysis_by(analyser, settings);
    wanted.attempt = attempt_here();
    for (const std::string& root : roots) {
      for (const catalog::File& file : catalog::files_wanting(database, root, wanted)) {
        const auto found = std::ranges::lower_bound(at_hand, file.path, {}, &FoundFile::path);
        const bool is_at_hand = found != at_hand.end() && found->path == file.path &&
                                file.stamp.still_holds(found->stamp);
        if (!is_at_hand || file.companion_of) continue;
        const auto [position, is_new] = positions.try_emplace(file.content, wants.size());
        if (is_new) wants.push_back({file.content, &*found});
        wants[position->second].analysers.insert(&analyser);
      }
    }
  }
  return wants;
}

// One content's analyses on their way to the catalogue. Their output is written as it comes, and is
// not searched until they are done.
class Delivery {
 public:
  Delivery(catalog::ContentId content, std::vector<catalog::Analysis> analyses, const Bench& bench)
      : content_(content), analyses_(std::move(analyses)), bench_(bench) {
    post(State::started, catalog::replace_analysis);
  }

  void add(requests::Analyse::Part part) {
    if (part.tiles) {
      const std::size_t bytes = part.tiles->vectors.size() * sizeof(float);
      bench_.post(bytes, [content = content_, run = std::move(*part.tiles)](auto& database) {
        catalog::write_tile_run(database, content, run);
      });
    }
    if (!part.landmarks.empty()) {
      const std::size_t bytes = part.landmarks.size();
      bench_.post(bytes, [content = content_, frame = frames_,
                          survey = std::move(part.landmarks)](auto& database) {
        catalog::write_landmarks(database, content, frame, landmarks::kSurveyVersion, survey);
      });
    }
    if (part.frame) {
      bench_.post(
          0, [content = content_, frame = frames_++, vectors = std::move(part.frame->vectors)](
                 auto& database) { catalog::write_vectors(database, content, frame, vectors); });
    }
  }

  void complete() { post(State::done, catalog::set_state); }

  void abandon(const Failure& failure) {
    for (catalog::Analysis& analysis : analyses_) {
      analysis.cause = failure.cause;
      analysis.attempt = failure.is_refusal ? attempt_here() : "";
    }
    post(State::failed, catalog::replace_analysis);
  }

 private:
  void post(State state, decltype(&catalog::set_state) write) {
    for (catalog::Analysis& analysis : analyses_) analysis.state = state;
    bench_.post(0, [=, content = content_, analyses = analyses_](catalog::Database& database) {
      for (const catalog::Analysis& analysis : analyses) write(database, content, analysis);
      if (state == State::done) catalog::renew_files(database, content);
    });
  }

  catalog::ContentId content_;
  std::vector<catalog::Analysis> analyses_;
  const Bench& bench_;
  int frames_ = 0;
};

// Returns whether the content has gained its analyses.
bool analyse(Collection& collection, const Want& want, const ExtractSettings& settings,
             const Bench& bench) {
  requests::Analyse request{
      .path = want.file->path, .settings = settings, .threads = bench.threads};
  const catalog::Content content =
      catalog::read_content(collection.read().database(), want.content);
  const catalog::Analysis look = analysis_by(analysers_for(settings).front(), settings);
  const auto is_the_look = [&](const auto& own) { return own.serves(look.extractor, look.bands); };
  if (std::ranges::none_of(content.analyses, is_the_look))
    return false;  // it failed the first pass
  for (const Frame& frame : catalog::read_frame_times(collection.read().database(), content.id)) {
    request.times.push_back(frame.time);
  }
  std::vector<catalog::Analysis> analyses;
  for (const Analyser* analyser : want.analysers) {
    request.analysers.push_back(analyser->name);
    analyses.push_back(analysis_by(*analyser, settings, content.info.takes_range()));
  }

  Delivery delivery(content.id, std::move(analyses), bench);
  std::size_t frames = 0;
  std::optional<Failure> failure = attempt(want.file->path, [&] {
    collection.workers().call(request, bench.monitor, [&](requests::Analyse::Part part) {
      const std::size_t frame = part.tiles ? part.tiles->frame : frames;
      frames += part.frame.has_value();
      if (frame >= request.times.size()) throw Error("has more frames than it had");
      delivery.add(std::move(part));
    });
  });
  if (auto changed = attempt(want.file->path, [&] { require_unchanged(*want.file); })) {
    failure = std::move(changed);
  }
  failure ? delivery.abandon(*failure) : delivery.complete();
  return !failure;
}

}  // namespace

std::vector<std::string> later_pass(Collection& collection, IndexPass pass,
                                    std::span<const std::string> roots,
                                    std::span<const FoundFile> at_hand,
                                    const ExtractSettings& settings, const Monitor& monitor) {
  std::vector<Analyser> analysers =
      analysers_for(settings, catalog::read_extras(collection.read(&monitor).database()));
  std::erase_if(analysers, [&](const Analyser& analyser) { return analyser.pass != pass; });
  const std::vector<Want> wants =
      find_wants(collection.read(&monitor).database(), analysers, roots, at_hand, settings);
  if (wants.empty()) return {};
  if (pass == IndexPass::third) require_model_works(collection, settings, monitor);

  std::vector<Task> tasks;
  tasks.reserve(wants.size());
  for (const Want& want : wants) {
    tasks.push_back({want.file->path, want.file->stamp.size, true, want.content});
  }
  std::vector<std::string> gained;
  const std::string stage = "Adding the " + (*wants.front().analysers.begin())->name;
  work_through(collection, stage, tasks, monitor, [&](std::size_t i, const Bench& bench) {
    if (!analyse(collection, wants[i], settings, bench)) return;
    bench.post(0, [&gained, content = wants[i].content](catalog::Database& database) {
      for (const auto& file : catalog::files_with_content(database, content)) {
        gained.push_back(file.path);
      }
    });
  });
  return gained;
}

}  // namespace quadrat
