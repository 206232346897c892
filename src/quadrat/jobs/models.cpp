// Setting up a neural model, and embedding text with it.

#include "quadrat/embedding/download.h"
#include "quadrat/embedding/encoders.h"
#include "quadrat/jobs/job.h"

namespace quadrat::jobs {
namespace {

// {model, repository = none} → parts {stage, done, total} | {warning}; the model, filled in.
Json set_up_model(const Json& request, const Send& send) {
  const Monitor monitor{
      .on_progress =
          [&](std::string_view stage, double done, double total) {
            send({{"stage", stage}, {"done", done}, {"total", total}});
          },
      .on_warning = [&](const std::string& message) { send({{"warning", message}}); }};
  Model model = parse_model(request.at("model")).value();
  if (request.contains("repository")) {
    embedding::download_model(request["repository"], model.precision, monitor);
  }
  return to_string(embedding::inspect(std::move(model), monitor));
}

// {model} → nothing, or an error if it cannot be used.
Json load_model(const Json& request, const Send&) {
  embedding::picture_encoder(request.at("model"));
  return {};
}

// {model, phrases} → a vector for each.
Json embed_text(const Json& request, const Send&) {
  const auto encoder = embedding::text_encoder(request.at("model"));
  Json vectors = Json::array();
  for (const Json& phrase : request.at("phrases")) {
    vectors.push_back(pack(encoder->embed(phrase.get<std::string>())));
  }
  return vectors;
}

const Registration kJobs({{"set_up_model", set_up_model},
                          {"load_model", load_model},
                          {"embed_text", embed_text}});

}  // namespace
}  // namespace quadrat::jobs
