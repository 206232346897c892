#pragma once

#include "operations/query/corpus.h"
#include "operations/query/label_index.h"

namespace quadrat {

// One collection as it is at one moment.
class CollectionCorpus : public Corpus {
 public:
  CollectionCorpus(Collection& collection, Query query, const Monitor& monitor);

  // Give examples their vectors, and clauses their labels. A shard's query comes with both.
  void fill_in(Example& example, ExtractorSet wanted);
  void fill_in(LabelClause& clause);
  void fill_in_query();

  const Query& query() const override { return query_; }
  const RowFormat& format() const override { return snapshot_.index->format; }
  workers::Pool& workers() override { return collection_.workers(); }
  std::set<ExtractorSet> gaps() const override { return gaps_in(*snapshot_.index); }
  void select(Needs needs) override;
  std::vector<std::vector<double>> sample(std::span<const Probe> probes,
                                          std::size_t count) override;
  Ranking& ranking(const Measure& measure, std::size_t count) override;
  LeftOut left_out() const override { return left_out_; }
  void complete(Answer& answer) override;

  // The whole ranking, not confined to any survivors.
  Ranking& rank_by(const Measure& measure);

  StoredItems& items() { return items_; }
  LabelDistance* labels() const { return labels_.get(); }  // null without a clause
  const semantic::StoredLabeller& labeller();

 private:
  Collection& collection_;
  Query query_;
  const Monitor& monitor_;
  Snapshot snapshot_;
  StoredItems items_{snapshot_};
  std::vector<RowId> previous_;
  NearestSearch search_{items_, monitor_};

  std::optional<semantic::StoredLabeller> labeller_;
  std::unique_ptr<LabelDistance> labels_;
  LeftOut left_out_;
  std::size_t unstored_ = 0;
  std::optional<Scope> scope_;
  std::optional<Ranking> ranking_;
  std::optional<Pass> survivors_pass_;
};

}  // namespace quadrat
