// Setting up a neural model, and embedding text with it.

#include "protocol/requests/models.h"
#include "worker/embedding/download.h"
#include "worker/embedding/encoders.h"
#include "worker/jobs/job.h"

namespace quadrat::jobs {
namespace {

std::string set_up_model(const requests::SetUpModel& request, const Monitor& monitor) {
  Model model = parse_model(request.model).value();
  if (!request.repository.empty()) {
    embedding::download_model(request.repository, model.precision, monitor);
  }
  return to_string(embedding::inspect(std::move(model), monitor));
}

std::nullptr_t load_model(const requests::LoadModel& request, const Monitor&) {
  embedding::picture_encoder(request.model);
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
