#include "operations/query/words.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "operations/analysis/models.h"
#include "protocol/requests/models.h"
#include "protocol/workers/pool.h"
#include "records/json.h"

namespace quadrat {
namespace {

constexpr std::size_t kLongestPhrase = 2000;  // bytes; the models read about 60 words
constexpr std::size_t kMostPhrases = 100;

// docs/figures.md has the measurements behind these three, and behind kAgainst.

constexpr double kUnlikeGain = 0.1;

// Similarity to a text varies less among pictures than similarity to a picture does.
constexpr double kTextGain = 2;

// In a reranking, against one mark.
constexpr double kSay = 2;

// The more items there are, the better the best fits by chance. So a match needs log-odds of this
// plus the logarithm of their number. Beyond kMostRivals, true matches would begin to fail.
constexpr double kLeastLogOdds = -11.2;
constexpr std::size_t kMostRivals = 1000;

bool is_match(double log_odds, std::size_t items) {
  return log_odds >= kLeastLogOdds + std::log(items);
}

// A common thing, such as grass, fits no item well but many a little: one in kCommonAmong has at
// least these log-odds.
constexpr double kCommonLogOdds = -9;
constexpr std::size_t kCommonAmong = 20;

std::vector<std::string> phrases_of(const Query& query) {
  std::vector<std::string> phrases = query.text;
  phrases.insert(phrases.end(), query.not_text.begin(), query.not_text.end());
  return phrases;
}

RowFormat::Place place_of_model(const RowFormat& format) {
  const Model model = model_for_words(format.settings());
  if (format.level() == Level::tiles) {
    throw UsageError("words find pictures and moments, not tiles; draw a region of a hit instead");
  }
  return format.place_of(model.picture_extractor().id).value();
}

void add(std::span<const float> vector, double times, std::span<float> sum) {
  for (std::size_t i = 0; i < vector.size(); ++i) sum[i] += static_cast<float>(times * vector[i]);
}

}  // namespace

void Words::check(const Query& query) {
  const std::vector<std::string> phrases = phrases_of(query);
  if (phrases.size() > kMostPhrases) {
    throw UsageError(About("text"), "give at most {} phrases", kMostPhrases);
  }
  for (const std::string& phrase : phrases) {
    if (trim(phrase).empty()) throw UsageError(About("text"), "is empty");
    if (phrase.size() > kLongestPhrase) {
      throw UsageError(About("text"), "is longer than {} bytes", kLongestPhrase);
    }
  }
}

std::vector<float> Words::weights(const RowFormat& format) {
  const auto [offset, size] = place_of_model(format);
  std::vector<float> weights(format.dim());
  std::fill_n(&weights[offset], size, 1);
  return weights;
}

Words::Words(workers::Pool& workers, const RowFormat& format, const Query& query,
             const Monitor& monitor)
    : weights_(weights(format)), direction_(format.dim()) {
  const auto [offset, size] = place_of_model(format);
  const auto [vectors, scale, bias] =
      workers.call(requests::EmbedText{format.settings().model, phrases_of(query)}, monitor);
  for (std::size_t i = 0; i < vectors.size(); ++i) {
    const double share =
        i < query.text.size() ? 1.0 / query.text.size() : -kAgainst / query.not_text.size();
    add(vectors[i], share, std::span(direction_).subspan(offset, size));
    if (i < query.text.size())
      std::ranges::copy(vectors[i], &wanted_.emplace_back(format.dim())[offset]);
  }
  odds_scale_ = scale;
  odds_bias_ = bias;
}

// Moving a point by a direction adds a multiple of the similarity to it to squared distances.
void Words::steer(feedback::Plan& plan) const {
  add(direction_, kTextGain, plan.point);

  // Likes that lack the model were learnt by their look, and the words are measured beside that.
  const std::vector<float> origin(direction_.size());
  if (plan.metric.squared_distance(origin, weights_) > 0) return;
  std::vector<double> both(weights_.begin(), weights_.end());
  std::ranges::transform(both, plan.metric.weights(), both.begin(), std::plus());
  plan.metric = knn::Metric::low_rank(both, plan.metric.rows());
}

feedback::Plan Words::plan(std::span<const feedback::Mark> unlikes) const {
  feedback::Plan plan{direction_, knn::Metric::diagonal(weights_)};
  double total = 0;
  for (const feedback::Mark& mark : unlikes) total += mark.relevance;
  for (const feedback::Mark& mark : unlikes) {
    add(mark.vector, -kUnlikeGain * mark.relevance / total, plan.point);
  }
  return plan;
}

// Evidence grows as the root of the marks.
Scorer Words::scorer(std::size_t marks) const {
  return by_direction(direction_, kSay * (wanted_.empty() ? kAgainst : 1) / std::sqrt(marks));
}

double Words::log_odds(double squared_distance) const {
  return odds_scale_ * (1 - squared_distance / 2) + odds_bias_;
}

std::vector<std::string> Words::unmatched(Corpus& corpus, const SearchIndex& index,
                                          std::span<const Candidate> shortlist) const {
  if (odds_scale_ == 0 || shortlist.empty()) return {};
  const auto metric = knn::Metric::diagonal(weights_);
  const ExtractorSet model = corpus.format().used_by(weights_);
  std::vector<std::string> doubtful;
  std::vector<Probe> probes;
  for (std::size_t i = 0; i < wanted_.size(); ++i) {
    const auto shows_it = [&](const Candidate& hit) {
      return (missing_from(index, hit.row) & model) == 0 &&
             is_match(log_odds(metric.squared_distance(wanted_[i], index.vector(hit.row))),
                      kMostRivals);
    };
    if (std::ranges::any_of(shortlist, shows_it)) continue;
    doubtful.push_back(corpus.query().text[i]);
    probes.push_back({model, wanted_[i], metric});
  }
  if (probes.empty()) return {};

  std::vector<std::string> phrases;
  const auto nearest = corpus.sample(probes, kMostRivals);
  for (std::size_t i = 0; i < probes.size(); ++i) {
    const std::size_t items = nearest[i].size();
    if (items == 0 || is_match(log_odds(nearest[i][0]), items)) continue;
    // A full sample may be a tiny share of the items, and then tells nothing of what is common.
    const bool is_common = items >= kCommonAmong && items < kMostRivals &&
                           log_odds(nearest[i][items / kCommonAmong]) >= kCommonLogOdds;
    if (!is_common) phrases.push_back(doubtful[i]);
  }
  return phrases;
}

}  // namespace quadrat
