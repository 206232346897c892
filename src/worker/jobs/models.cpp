// Setting up a neural model, and embedding text with it.

#include <algorithm>
#include <ctime>

#include "protocol/requests/models.h"
#include "worker/analysers/describe.h"
#include "worker/embedding/download.h"
#include "worker/embedding/encoders.h"
#include "worker/embedding/pace.h"
#include "worker/embedding/prepared.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

using embedding::Recheck;
using embedding::Towers;

std::string set_up_model(const requests::SetUpModel& request, const Monitor& monitor) {
  Model model = parse_model(request.model).value();
  model.is_checked = true;  // as it will be stored, so that the encoder that stays loaded serves
  const bool is_checked =
      embedding::use_download(Model(model), Towers::picture, Recheck::all, monitor,
                              [&] { model = embedding::inspect(model, monitor); });
  model.is_checked = is_checked;
  return to_string(model);
}

std::nullptr_t load_model(const requests::LoadModel& request, const Monitor& monitor) {
  const auto load = [&] { embedding::picture_encoder(request.model); };
  const Model model = parse_model(request.model).value();
  if (model.is_checked && std::filesystem::exists(model.folder)) {
    embedding::use_download(model, Towers::picture, Recheck::written_since, monitor, load);
  } else {
    load();
  }
  return nullptr;
}

// Whoever searches does not expect a large download.
void announce_text_tower(const Model& model, const Monitor& monitor) {
  const auto tower = std::filesystem::path(model.folder) / kPictureTower;
  const auto split =
      embedding::find_split(&embedding::Split::picture_hash, embedding::remembered_hash(tower));
  if (!split) return;  // the tower is damaged, and the download says so
  monitor.warn(fmt::format("words need the rest of {}, a download of {} MB that is made once",
                           model.name,
                           fmt::group_digits((split->text_end - split->text_first) / 1'000'000)));
}

void fetch_text_tower(const requests::EmbedText& request, const Monitor& monitor) {
  const Model model = parse_model(request.model).value();
  if (model.repository().empty() || !lacks_text_tower(model.folder)) return;
  if (!request.phrases.empty()) announce_text_tower(model, monitor);
  try {
    embedding::use_download(model, Towers::both, Recheck::written_since, monitor,
                            [&] { embedding::text_encoder(request.model); });
  } catch (const Error& error) {
    throw Error(About(model.name), "the part that reads words could not be downloaded: {}",
                error.cause());
  }
}

requests::EmbedText::Reply embed_text(const requests::EmbedText& request, const Monitor& monitor) {
  fetch_text_tower(request, monitor);
  const auto encoder = embedding::text_encoder(request.model);
  requests::EmbedText::Reply reply{{}, encoder->odds_scale(), encoder->odds_bias()};
  for (const std::string& phrase : request.phrases) reply.vectors.push_back(encoder->embed(phrase));
  return reply;
}

requests::TimeModel::Reply time_model(const requests::TimeModel& request, const Monitor& monitor) {
  const analysers::Team team{ExtractSettings()};
  const analysers::Sink ignore{[](auto&&...) {}, [](auto&&) {}, [&](double) { monitor.check(); }};
  std::vector<double> times;
  for (const auto& path : request.samples) {
    try {
      const std::clock_t start = std::clock();
      analysers::describe_file(path, team, {}, 1, ignore);
      times.push_back(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is offline, and the others serve
    }
    monitor.check();
  }
  std::ranges::sort(times);
  return {times.empty() ? 0 : times[(times.size() - 1) / 2], embedding::time_base_transformer()};
}

const Registration kJobs(set_up_model, load_model, embed_text, time_model);

}  // namespace
}  // namespace quadrat::jobs
