#include "quadrat/search/search.h"

#include <algorithm>
#include <cmath>

#include "methods/feedback/feedback.h"
#include "operations/query/clips.h"
#include "operations/query/examples.h"
#include "operations/query/moments.h"
#include "operations/query/nearest.h"
#include "operations/query/scope.h"
#include "operations/query/screen.h"
#include "operations/query/words.h"
#include "storage/catalog/database.h"

namespace quadrat {
namespace {

// How much of the first layer's ranking the automatic cut looks at.
constexpr std::size_t kCutHead = 2000;

// The rows of a collection's last answer. In a feedback loop they bound the next one (Newsam et
// al., §3.4).
struct LastAnswer {
  std::mutex mutex;
  std::weak_ptr<const SearchIndex> index;
  std::vector<RowId> rows;
};

// One call of search().
class Search {
 public:
  Search(Collection& collection, const Query& query, const Monitor& monitor)
      : collection_(collection),
        query_(query),
        monitor_(monitor),
        snapshot_(take_snapshot(collection, query.tiles ? Level::tiles : Level::frames, monitor)),
        format_(snapshot_.index->format),
        items_(snapshot_) {}

  Answer execute() {
    if (format_.dim() == 0) {
      throw Error("the collection has no tiles; add them with `quadrat index --tiles`");
    }
    if (Words::are_in(query_)) words_.emplace(collection_, format_, query_, monitor_);
    const std::vector<float> weights = words_ ? words_->weights() : format_.weights(query_.weights);
    needed_ = format_.used_by(weights);
    answer_.examples = resolve_examples(collection_, items_, query_.examples, needed_, monitor_);
    answer_.last_content = snapshot_.database().integer("SELECT max(id) FROM contents");
    Selection selection =
        scope_of(collection_, query_, answer_.examples, needed_, items_, monitor_);

    const std::vector<feedback::Mark> marks = marks_from_examples();
    if (words_) {
      search_by_plan(words_->plan(query_.learner, marks), selection);
    } else if (answer_.examples.size() == 1 && marks.size() > 1 && marks[0].relevance > 0 &&
               !query_.keep && !query_.within) {
      const auto metric = knn::Metric::diagonal(weights);
      for (const Candidate& file : search_by_clip(items_, selection, example_rows_[0], metric,
                                                  query_, new_pass("exact"), monitor_)) {
        answer_.hits.push_back(items_.hit(file));
      }
    } else {
      search_by_plan(feedback::learn(query_.learner, marks, weights), selection);
    }
    if (!query_.explain) answer_.passes.clear();
    return std::move(answer_);
  }

 private:
  Pass& new_pass(std::string name) { return answer_.passes.emplace_back(Pass{std::move(name)}); }

  // A clip's relevance is shared among its key frames.
  std::vector<feedback::Mark> marks_from_examples() {
    std::vector<feedback::Mark> marks;
    for (const Example& example : answer_.examples) {
      const std::span<const float> rows = example_rows_.emplace_back(format_.join(example.vectors));
      const std::size_t count = rows.size() / format_.dim();
      for (std::size_t i = 0; i < count; ++i) {
        marks.push_back(
            {rows.subspan(i * format_.dim(), format_.dim()), example.relevance / count});
      }
    }
    return marks;
  }

  void search_by_plan(const feedback::Plan& plan, Selection& selection) {
    const std::vector<RowId> previous = last_answer();
    NearestSearch nearest{items_, selection, plan.point, plan.metric, monitor_};
    nearest.first_layer_only = query_.first_layer_only;
    nearest.previous = previous;
    if (query_.within) {
      // Whatever has a printed distance of `within` passes, however squaring rounds.
      nearest.within = *query_.within * *query_.within * (1 + 1e-15);
    }
    MomentSearch moments(nearest, !plan.score && !query_.first_layer_only);
    const bool lists_survivors = query_.keep || query_.within;
    const auto kept = lists_survivors ? survivors(nearest, moments) : std::vector<RowId>{};
    if (lists_survivors) selection.keep_only(kept);

    for (const Candidate& candidate : fill_screen(moments, selection, plan)) {
      Hit& hit = answer_.hits.emplace_back(items_.hit(candidate));
      if (query_.explain) hit.feature_shares = feature_shares(candidate.row, plan);
    }
    if (lists_survivors) answer_.survivors = addresses_of(kept, moments);
  }

  // The intermediate result of the layered query (Guldogan et al., §II).
  std::vector<RowId> survivors(NearestSearch nearest, MomentSearch& moments) {
    std::vector<Candidate> kept;
    if (query_.keep) {
      nearest.first_layer_only = true;
      const std::size_t head = std::max<std::size_t>(kCutHead, query_.k);
      kept = nearest.run(query_.keep->count > 0 ? query_.keep->count : head, new_pass("keep"));
    } else {
      kept = moments.run(kMostHits, new_pass("within"));
    }
    if (query_.keep && query_.keep->count == 0) {
      std::vector<double> distances;
      distances.reserve(kept.size());
      for (const Candidate& candidate : kept) distances.push_back(std::sqrt(candidate.dist2));
      kept.resize(std::min(kept.size(), feedback::automatic_cut(distances, query_.k)));
      answer_.passes.back().kept = kept.size();
    }

    std::vector<RowId> rows;
    std::ranges::transform(kept, std::back_inserter(rows), &Candidate::row);
    return rows;
  }

  std::vector<Address> addresses_of(std::span<const RowId> rows, const MomentSearch& moments) {
    std::vector<Address> addresses;
    for (const RowId row : rows) {
      Address& address = addresses.emplace_back(items_.address(items_.index().row(row)));
      if (const Candidate* best = moments.best_of(row); best != nullptr && best->time) {
        address.time = best->time;
      }
    }
    return addresses;
  }

  // Folding and limits may use up rows, so the ranking is lengthened until the screen is full.
  std::vector<Candidate> fill_screen(MomentSearch& nearest, const Selection& selection,
                                     const feedback::Plan& plan) {
    const Screen screen({items_, selection, plan.point, plan.metric, nearest}, query_,
                        rows_around(answer_.examples, items_));
    const bool reranks = plan.score && !query_.first_layer_only;
    const auto k = static_cast<std::size_t>(query_.k);
    Pass& pass = new_pass(query_.first_layer_only ? "first layer" : "exact");
    for (std::size_t count = std::max(k, reranks ? plan.shortlist : 0);; count *= 3) {
      std::vector<Candidate> ranking = nearest.run(count, pass);
      if (reranks) rerank(ranking, plan);
      std::vector<Candidate> hits = screen.fill(ranking, ranking.size() < count);
      if (hits.size() == k || ranking.size() < count) {
        remember(ranking);
        answer_.probe = nearest.probe(count, needed_);
        return hits;
      }
    }
  }

  void rerank(std::vector<Candidate>& ranking, const feedback::Plan& plan) {
    std::vector<float> buffer(format_.dim());
    for (Candidate& candidate : ranking) {
      items_.index().parts[candidate.row.part].segment->read_vector(candidate.row.row, buffer);
      candidate.score = plan.score(buffer);
    }
    if (words_) words_->rescore(ranking, items_.index(), answer_.examples.size());
    std::ranges::sort(ranking,
                      [&](const auto& a, const auto& b) { return items_.ranks_before(a, b); });
  }

  // Each block's distance alone, as a fraction of their sum.
  std::map<std::string, double> feature_shares(RowId row, const feedback::Plan& plan) const {
    const auto vector = items_.index().vector(row);
    std::map<std::string, double> shares;
    double sum = 0;
    std::size_t offset = 0;
    for (const Block& block : format_.blocks()) {
      std::vector<float> differing_here = plan.point;
      std::copy_n(&vector[offset], block.size, &differing_here[offset]);
      sum += shares[block.name] = plan.metric.squared_distance(plan.point, differing_here);
      offset += block.size;
    }
    for (auto& [name, share] : shares) share = sum > 0 ? share / sum : 0;
    return shares;
  }

  std::vector<RowId> last_answer() {
    auto& last = collection_.cache<LastAnswer>();
    const std::scoped_lock lock(last.mutex);
    const bool is_later_round = answer_.examples.size() > 1 && last.index.lock() == snapshot_.index;
    return is_later_round ? last.rows : std::vector<RowId>{};
  }

  void remember(std::span<const Candidate> ranking) {
    auto& last = collection_.cache<LastAnswer>();
    const std::scoped_lock lock(last.mutex);
    last.index = snapshot_.index;
    last.rows.clear();
    for (const Candidate& candidate : ranking) last.rows.push_back(candidate.row);
  }

  Collection& collection_;
  const Query& query_;
  const Monitor& monitor_;
  Snapshot snapshot_;
  const RowFormat& format_;
  Items items_;
  std::optional<Words> words_;
  std::vector<std::vector<float>> example_rows_;  // what the marks point into
  ExtractorSet needed_ = 0;
  Answer answer_;
};

}  // namespace

void validate(const Query& query) {
  const auto check_count = [](const char* name, int count, int least) {
    if (count < least || count > kMostHits) {
      throw UsageError("{} is {}, not from 1 to {}", name, count, kMostHits);
    }
  };
  check_count("k", query.k, 1);
  check_count("per-file", query.per_file.value_or(1), 1);
  check_count("keep", query.keep.value_or(Keep{}).count, 0);
  if (const double within = query.within.value_or(0); std::isnan(within) || within < 0) {
    throw UsageError("within is {}, but a distance cannot be negative", within);
  }
  for (const Example& example : query.examples) {
    if (!std::isfinite(example.relevance)) {
      throw UsageError(About(to_string(example.address)), "its relevance is {}", example.relevance);
    }
  }
}

Answer search(Collection& collection, const Query& query, const Monitor& monitor) {
  validate(query);
  return Search(collection, query, monitor).execute();
}

}  // namespace quadrat
