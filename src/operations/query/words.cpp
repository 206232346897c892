#include "operations/query/words.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/text.h"
#include "methods/feedback/feedback.h"
#include "operations/analysis/models.h"
#include "protocol/requests/models.h"
#include "protocol/workers/pool.h"
#include "records/json.h"

namespace quadrat {
namespace {

constexpr std::size_t kLongestPhrase = 2000;  // bytes; the models read about 60 words
constexpr std::size_t kMostPhrases = 100;

// docs/figures.md has the measurements behind these four.

// What is not wanted counts for less than what is, as in Rocchio's rule.
constexpr double kAgainst = 1.0 / 3;
constexpr double kUnlikeGain = 0.1;

// Similarity to a text varies less among pictures than similarity to a picture does.
constexpr double kTextGain = 2;

// In a reranking, against one mark.
constexpr double kSay = 2;

void check_phrases(const std::vector<std::string>& phrases) {
  if (phrases.size() > kMostPhrases)
    throw UsageError(About("text"), "give at most {} phrases", kMostPhrases);
  for (const std::string& phrase : phrases) {
    if (trim(phrase).empty()) throw UsageError(About("text"), "is empty");
    if (phrase.size() > kLongestPhrase) {
      throw UsageError(About("text"), "is longer than {} bytes", kLongestPhrase);
    }
  }
}

Model model_for_text(const RowFormat& format) {
  const auto model = parse_model(format.settings().model);
  if (!model || !model->reads_text()) {
    const RecommendedModel& suggested = recommended_models()[0];
    throw Error("{}; `quadrat index --model {}` adds one that does ({} MB, downloaded once)",
                model ? fmt::format("the model {} does not read words", model->name)
                      : "the collection has no model that reads words",
                suggested.name, suggested.megabytes);
  }
  if (format.level() == Level::tiles) {
    throw UsageError("words find pictures and moments, not tiles; draw a region of a hit instead");
  }
  return *model;
}

void add(std::span<const float> vector, double times, std::span<float> sum) {
  for (std::size_t i = 0; i < vector.size(); ++i) sum[i] += static_cast<float>(times * vector[i]);
}

struct Moments {
  double mean = 0;
  double deviation = 0;
};

Moments moments_of(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  const double mean = std::reduce(values.begin(), values.end()) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {mean, std::sqrt(squares / count)};
}

}  // namespace

Words::Words(Collection& collection, const RowFormat& format, const Query& query,
             const Monitor& monitor)
    : weights_(format.dim()), direction_(format.dim()), wants_something_(!query.text.empty()) {
  std::vector<std::string> phrases = query.text;
  phrases.insert(phrases.end(), query.not_text.begin(), query.not_text.end());
  check_phrases(phrases);
  const Model model = model_for_text(format);
  if (!query.weights.empty()) monitor.warn("words use the model alone, so weights have no effect");

  const auto [offset, size] = format.place_of(model.picture_extractor().id).value();
  std::fill_n(&weights_[offset], size, 1);
  const auto vectors =
      collection.workers().call(requests::EmbedText{format.settings().model, phrases}, monitor);
  for (std::size_t i = 0; i < phrases.size(); ++i) {
    const double share =
        i < query.text.size() ? 1.0 / query.text.size() : -kAgainst / query.not_text.size();
    add(vectors.at(i), share, std::span(direction_).subspan(offset, size));
  }
}

feedback::Plan Words::plan(feedback::Learner learner, std::span<const feedback::Mark> marks) const {
  // Moving a point by a direction adds a multiple of the similarity to it to squared distances.
  if (std::ranges::any_of(marks, [](const auto& mark) { return mark.relevance > 0; })) {
    feedback::Plan plan = feedback::learn(learner, marks, weights_);
    add(direction_, kTextGain, plan.point);
    return plan;
  }
  if (!wants_something_) throw UsageError("give some text or an example of what to look for");

  feedback::Plan plan{direction_, knn::Metric::diagonal(weights_)};
  double total = 0;
  for (const feedback::Mark& mark : marks) total += mark.relevance;
  for (const feedback::Mark& mark : marks) {
    add(mark.vector, -kUnlikeGain * mark.relevance / total, plan.point);
  }
  return plan;
}

void Words::rescore(std::span<Candidate> shortlist, const SearchIndex& index,
                    std::size_t marks) const {
  std::vector<double> scores;
  std::vector<double> similarities;
  for (const Candidate& candidate : shortlist) {
    scores.push_back(candidate.score.value());
    similarities.push_back(std::inner_product(direction_.begin(), direction_.end(),
                                              index.vector(candidate.row).begin(), 0.0));
  }
  if (shortlist.empty()) return;
  const Moments of_words = moments_of(similarities);
  if (of_words.deviation == 0) return;

  // Measured in their deviations over the shortlist, the two need no scale that depends on the
  // model. Evidence grows as the root of the marks.
  const double say =
      kSay * (wants_something_ ? 1 : kAgainst) / std::sqrt(static_cast<double>(marks));
  const double gain = say * moments_of(scores).deviation / of_words.deviation;
  for (std::size_t i = 0; i < shortlist.size(); ++i) {
    shortlist[i].score = scores[i] + gain * (similarities[i] - of_words.mean);
  }
}

}  // namespace quadrat
