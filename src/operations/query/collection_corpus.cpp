#include "operations/query/collection_corpus.h"

#include <algorithm>

#include "operations/query/examples.h"
#include "operations/query/label_clauses.h"
#include "operations/query/label_distance.h"
#include "operations/query/same_example.h"
#include "operations/query/strategy.h"
#include "storage/catalog/selecting.h"

namespace quadrat {
namespace {

// The rows of a collection's last shortlist. In a feedback loop they bound the next one (Newsam et
// al., §3.4).
struct LastShortlist {
  std::mutex mutex;
  std::weak_ptr<const SearchIndex> index;
  std::vector<RowId> rows;
};

}  // namespace

CollectionCorpus::CollectionCorpus(Collection& collection, Query query, const Monitor& monitor)
    : collection_(collection),
      query_(std::move(query)),
      monitor_(monitor),
      snapshot_(take_snapshot(collection, query_.tiles ? Level::tiles : Level::frames, monitor)) {
  auto& last = collection_.cache<LastShortlist>();
  const std::scoped_lock lock(last.mutex);
  if (query_.examples.size() > 1 && last.index.lock() == snapshot_.index) previous_ = last.rows;
  search_.previous = previous_;
}

const semantic::StoredLabeller& CollectionCorpus::labeller() {
  if (!labeller_) labeller_ = semantic::load_labeller(collection_);
  return *labeller_;
}

void CollectionCorpus::fill_in(Example& example, ExtractorSet wanted) {
  if (query_.same) {
    resolve_same_example(example, collection_, items_, monitor_);
  } else {
    resolve_example(example, wanted, collection_, items_, monitor_);
  }
}

void CollectionCorpus::fill_in(LabelClause& clause) {
  semantic::fill_in(clause, collection_, labeller(), monitor_);
}

void CollectionCorpus::fill_in_query() {
  const ExtractorSet wanted = analyses_wanted(query_, format());
  for (LabelClause& clause : query_.labels) fill_in(clause);
  keep_latest(query_.examples);
  bool has_moved = false;
  for (Example& example : query_.examples) {
    const std::string given = example.address.path;
    fill_in(example, wanted);
    has_moved = has_moved || example.address.path.native() != given;
  }
  if (has_moved) keep_latest(query_.examples);  // two may now be in one place
}

void CollectionCorpus::select(Needs needs) {
  Selection selection = rows_for(collection_, query_, needs, items_, left_out_);
  if (!query_.labels.empty()) {
    std::vector<semantic::Target> targets;
    targets.reserve(query_.labels.size());
    for (const LabelClause& clause : query_.labels) {
      targets.push_back(semantic::target_of(clause, labeller().classes(), monitor_));
    }
    auto index = semantic::label_index(collection_, snapshot_, labeller(), monitor_);
    for (const RowRun rows : index->unlabelled) selection.drop(rows);
    unstored_ = index->unstored;
    left_out_.unlabelled = index->failures;
    left_out_.unlabelled_cause = index->failure;
    labels_ = semantic::distance_to(std::move(targets), std::move(index));
  }
  scope_.emplace(items_, std::move(selection), needs);
}

std::vector<std::vector<double>> CollectionCorpus::sample(std::span<const Probe> probes,
                                                          std::size_t count) {
  std::vector<std::vector<double>> samples;
  for (const Probe& probe : probes) {
    Pass unreported;
    const Limits limits{.count = count, .first_layer_only = query_.first_layer_only};
    std::ranges::transform(search_.run(probe, scope_->complete(), limits, unreported),
                           std::back_inserter(samples.emplace_back()), &Candidate::dist2);
  }
  return samples;
}

Ranking& CollectionCorpus::rank_by(const Measure& measure) {
  return ranking_.emplace(*scope_, search_, measure, labels_.get(), query_);
}

Ranking& CollectionCorpus::ranking(const Measure& measure, std::size_t) {
  if (ranking_) return *ranking_;
  rank_by(measure);
  if (query_.keep || query_.within) {
    ranking_->keep_survivors(survivors_pass_.emplace(Pass{query_.keep ? "keep" : "within"}));
  }
  return *ranking_;
}

void CollectionCorpus::complete(Answer& answer) {
  answer.last_content = catalog::last_content(snapshot_.database());
  answer.unstored = unstored_;
  if (survivors_pass_) {
    answer.survivors = ranking_->survivors();
    if (query_.explain) answer.passes.insert(answer.passes.begin(), *survivors_pass_);
  }
  auto& last = collection_.cache<LastShortlist>();
  const std::scoped_lock lock(last.mutex);
  last.index = snapshot_.index;
  last.rows = ranking_->last_rows();
}

}  // namespace quadrat
