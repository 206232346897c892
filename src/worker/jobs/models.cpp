// Setting up a neural model, and embedding text with it.

#include "protocol/requests/models.h"
#include "worker/embedding/download.h"
#include "worker/embedding/encoders.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

using embedding::Recheck;

std::string set_up_model(const requests::SetUpModel& request, const Monitor& monitor) {
  Model model = parse_model(request.model).value();
  model.is_checked = true;  // as it will be stored, so that the encoder that stays loaded serves
  const bool is_checked = embedding::use_download(
      Model(model), Recheck::all, monitor, [&] { model = embedding::inspect(model, monitor); });
  model.is_checked = is_checked;
  return to_string(model);
}

std::nullptr_t load_model(const requests::LoadModel& request, const Monitor& monitor) {
  const auto load = [&] { embedding::picture_encoder(request.model); };
  const Model model = parse_model(request.model).value();
  if (model.is_checked && std::filesystem::exists(model.folder)) {
    embedding::use_download(model, Recheck::written_since, monitor, load);
  } else {
    load();
  }
  return nullptr;
}

requests::EmbedText::Reply embed_text(const requests::EmbedText& request, const Monitor&) {
  const auto encoder = embedding::text_encoder(request.model);
  requests::EmbedText::Reply vectors;
  for (const std::string& phrase : request.phrases) vectors.push_back(encoder->embed(phrase));
  return vectors;
}

const Registration kJobs(set_up_model, load_model, embed_text);

}  // namespace
}  // namespace quadrat::jobs
