#include "operations/query/strategy.h"

#include <algorithm>

#include "base/text.h"
#include "operations/query/examples.h"
#include "operations/query/marks.h"
#include "operations/query/words.h"
#include "operations/ranking/neighbourhood.h"

namespace quadrat {
namespace {

constexpr std::size_t kMostClipFrames = 24;

// Times the heaviest feature's weight. Wholly wrong labels then cost about twice what an unrelated
// picture does, and a tenth of a frame in the wrong class costs next to nothing.
constexpr double kLabelGain = 2;

// How many of the nearest complete rows set the scale for the others. Being fixed, it keeps the
// first hits the same however many are asked for.
constexpr std::size_t kSample = 128;

// The query's weights, with that of the labels set apart.
struct Weights {
  explicit Weights(const Query& query) {
    for (const auto& [name, weight] : query.weights) {
      if (query.labels.empty() || fold_case(name) != kLabelsFeature) {
        features[name] = weight;
      } else {
        labels = weight;
      }
    }
    check_weight(kLabelsFeature, labels);
  }

  std::map<std::string, double> features;
  double labels = 1;
};

std::vector<float> weights_wanted(const Query& query, const RowFormat& format) {
  if (format.dim() == 0) {
    throw Error("the collection has no tiles; add them with `quadrat index --tiles`");
  }
  return Words::are_in(query) ? Words::weights(format) : format.weights(Weights(query).features);
}

bool is_like(const Example& example) { return example.relevance > 0; }

class Planner {
 public:
  Planner(Corpus& corpus, const Monitor& monitor)
      : corpus_(corpus),
        query_(corpus.query()),
        format_(corpus.format()),
        monitor_(monitor),
        weights_(weights_wanted(query_, format_)) {}

  Strategy plan() && {
    if (Words::are_in(query_)) {
      words_.emplace(corpus_.workers(), format_, query_, monitor_);
      strategy_.needs = {.used = format_.used_by(weights_), .all = true};
      if (!Weights(query_).features.empty()) {
        monitor_.warn("words use the model alone, so weights have no effect");
      }
    }
    narrow_to_likes();
    if (!has_likes_ && query_.text.empty() && query_.labels.empty()) refuse();
    if (has_likes_ || words_) {
      plan_aims();
    } else {
      plan_labels_alone();
    }
    if (query_.first_layer_only) {
      strategy_.scorers.clear();
      strategy_.measure.finds_moments = strategy_.measure.is_clip();
    }
    warn_of_idle_options();
    strategy_.words = std::move(words_);
    return std::move(strategy_);
  }

 private:
  void warn_of_idle_options() const {
    if (!has_likes_ && query_.learner != feedback::Learner::automatic) {
      monitor_.warn("the learner has no effect until something is liked");
    }
    if (query_.explain && strategy_.measure.is_clip()) {
      monitor_.warn("a clip's distance is not split among the features");
    }
  }

  // Likes are compared by the analyses that any of them has.
  void narrow_to_likes() {
    ExtractorSet liked = 0;
    for (const Example& example : query_.examples) {
      if (is_like(example)) liked |= analyses_of(example, format_);
    }
    const bool has_wanted = (liked & format_.used_by(weights_)) != 0;
    has_likes_ = has_wanted || (liked != 0 && words_);
    if (has_likes_) weights_ = only(liked, has_wanted ? weights_ : format_.weights(), format_);
  }

  [[noreturn]] void refuse() const {
    const auto like = std::ranges::find_if(query_.examples, is_like);
    if (like != query_.examples.end()) {
      throw Error(About(to_string(like->address)), "{}; give another example", why_unusable(*like));
    }
    throw UsageError("give {} of what to look for",
                     words_ ? "some text or an example" : "at least one example");
  }

  void plan_aims() {
    Needs& needs = strategy_.needs;
    Measure& measure = strategy_.measure;
    needs.used |= format_.used_by(weights_);
    measure.label_weight = kLabelGain * std::ranges::max(weights_) * Weights(query_).labels;
    const Marks marks(query_.examples, format_.used_by(weights_), format_, monitor_);
    const auto frames = marks.all();
    if (has_likes_ && marks.examples() == 1 && frames.size() > 1 && !query_.keep) {
      const std::size_t taken = std::min(frames.size(), kMostClipFrames);
      for (std::size_t i = 0; i < taken; ++i) {
        add_aim(frames.subspan(i * (frames.size() - 1) / (taken - 1), 1));
      }
      return;
    }

    add_aim(frames);
    if (!predictions_.at(needs.used)) {
      if (wants_neighbourhood(frames)) strategy_.scorers.push_back(by_neighbourhood());
      return;
    }
    measure.finds_moments = false;
    strategy_.scorers.push_back(by_relevance(std::move(predictions_), depth_));
    if (words_) strategy_.scorers.push_back(words_->scorer(marks.examples()));
    // A prediction runs from 0 to 1, as the labels' squared distance does.
    strategy_.scorers.push_back(by_wrong_labels(1 / (kLabelGain * std::ranges::max(weights_))));
  }

  // Marks, words and labels say more of what is meant than the neighbours can. A radius is a cut in
  // the order by distance, and so asks for that order.
  bool wants_neighbourhood(std::span<const feedback::Mark> marks) const {
    const bool is_one_picture = marks.size() == 1 && has_likes_ && !query_.tiles;
    return is_one_picture && !query_.plain && !query_.within && !words_ && query_.labels.empty();
  }

  void add_aim(std::span<const feedback::Mark> marks) {
    const Needs& needs = strategy_.needs;
    std::set<ExtractorSet, std::greater<>> kinds{needs.used};
    for (const ExtractorSet gap : gaps_) kinds.insert(needs.usable(gap));
    kinds.erase(0);

    Aim& aim = strategy_.measure.aims.emplace_back();
    for (const ExtractorSet analyses : kinds) {
      feedback::Plan plan =
          has_likes_ ? feedback::learn(query_.learner, marks, only(analyses, weights_, format_))
                     : words_->plan(marks);
      if (has_likes_ && words_) words_->steer(plan);
      aim.push_back({analyses, std::move(plan.point), std::move(plan.metric)});
      predictions_[analyses] = std::move(plan.score);
      depth_ = std::max(depth_, plan.shortlist);
    }
  }

  void plan_labels_alone() {
    if (query_.tiles || query_.first_layer_only ||
        (query_.examples.empty() && !query_.weights.empty())) {
      throw UsageError("tiles, layer and weight need an example beside a layout or shares");
    }
    strategy_.scorers.push_back(by_closeness());
    for (const Example& example : query_.examples) {
      const Marks marks({&example, 1}, format_.used_by(weights_), format_, monitor_);
      const auto frames = marks.all();
      const std::size_t step = frames.size() / kMostClipFrames + 1;
      for (std::size_t i = 0; i < frames.size(); i += step) {
        const auto [vector, relevance] = frames[i];
        strategy_.scorers.push_back(
            by_avoiding({.vector = {vector.begin(), vector.end()},
                         .analyses = analyses_of(example, format_),
                         .weights = weights_,
                         .cost = kAgainst * std::min(-relevance * step, 1.0)}));
      }
    }
  }

  Corpus& corpus_;
  const Query& query_;
  const RowFormat& format_;
  const Monitor& monitor_;
  std::set<ExtractorSet> gaps_ = corpus_.gaps();
  std::vector<float> weights_;  // for the marks
  std::optional<Words> words_;
  bool has_likes_ = false;  // that can be used

  // Of the last aim.
  std::map<ExtractorSet, Relevance> predictions_;
  std::size_t depth_ = 0;

  Strategy strategy_;
};

}  // namespace

ExtractorSet analyses_wanted(const Query& query, const RowFormat& format) {
  return format.used_by(weights_wanted(query, format));
}

Strategy strategy_for(Corpus& corpus, const Monitor& monitor) {
  return Planner(corpus, monitor).plan();
}

void calibrate(Measure& measure, Corpus& corpus) {
  std::vector<Probe> probes;
  for (const Aim& aim : measure.aims) {
    if (aim.size() > 1) probes.insert(probes.end(), aim.begin(), aim.end());
  }
  if (probes.empty()) return;
  std::vector<std::vector<double>> samples = corpus.sample(probes, kSample);
  for (std::vector<double>& sample : samples) sample.push_back(0);  // a copy stays at no distance

  auto sample = samples.begin();
  for (Aim& aim : measure.aims) {
    const std::vector<double>& complete = *sample++;
    for (Probe& probe : std::span(aim).subspan(1)) probe.to_complete = {*sample++, complete};
  }
}

}  // namespace quadrat
