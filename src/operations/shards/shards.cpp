#include "operations/shards/shards.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "operations/query/examples.h"
#include "operations/query/same_example.h"
#include "operations/query/strategy.h"
#include "operations/shards/messages.h"
#include "protocol/requests/analysers.h"
#include "quadrat/search/search.h"
#include "records/json.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

using Step = ShardRequest::Step;

// While a model is being added, the shards that have not begun yet are still without one.
ExtractSettings common_settings(std::span<const ShardReply> replies) {
  const auto has_model = [](const ShardReply& reply) { return !reply.settings.model.empty(); };
  const ExtractSettings common = std::ranges::max_element(replies, {}, has_model)->settings;
  for (const ShardReply& reply : replies) {
    ExtractSettings own = reply.settings;
    if (own.model.empty()) own.model = common.model;
    if (!analyse_alike(own, common)) {
      throw Error("the shards were indexed with different settings: {} and {}", dump(common),
                  dump(reply.settings));
    }
  }
  return common;
}

void check_are_one(std::span<const ShardReply> replies) {
  catalog::Shard expected{0, static_cast<int>(replies.size())};
  for (const ShardReply& reply : replies) {
    ++expected.number;
    if (catalog::Shard{reply.number, reply.count} != expected) {
      throw Error(About(reply.folder), "is not shard {} of {}", expected.number, expected.count);
    }
    if (reply.labeller != replies.front().labeller) {
      throw Error(About(reply.folder),
                  "has another labeller than {}; label all the shards with one",
                  replies.front().folder);
    }
  }
}

// Copies of an example may lie in several shards. As in one collection, its own hash comes first,
// then its own path, then the first path.
bool is_likelier(const Example& one, const Example& other, const Example& given) {
  const auto doubt = [&](const Example& found) {
    return std::tuple(found.hash != given.hash, found.address.path != given.address.path,
                      found.address.path.native());
  };
  return doubt(one) < doubt(other);
}

class ShardedCorpus : public Corpus {
 public:
  ShardedCorpus(const Shards& shards, Query query, const Monitor& monitor)
      : shards_(shards), monitor_(monitor), request_{.query = std::move(query)} {
    const std::vector<ShardReply> replies = ask(0, shards_.count);
    check_are_one(replies);
    format_.emplace(common_settings(replies), request_.query.tiles ? Level::tiles : Level::frames);
    for (const ShardReply& reply : replies) {
      const ExtractorSet absent = absent_from(reply);
      if (absent != 0) gaps_.insert(absent);
      for (const ExtractorSet gap : reply.gaps) gaps_.insert(gap | absent);
      absent_.push_back(absent);
    }
    fill_in_examples(replies);
    fill_in_labels(replies);
    for (std::size_t i = 0; i < request_.query.filter.under.size(); ++i) {
      const auto has_it = [&](const ShardReply& reply) { return reply.folders.contains(i); };
      if (std::ranges::none_of(replies, has_it)) {
        warn_of_unknown_folder(request_.query.filter.under[i], monitor_);
      }
    }
  }

  const Query& query() const override { return request_.query; }
  const RowFormat& format() const override { return *format_; }
  workers::Pool& workers() override { return client_.workers(); }
  std::set<ExtractorSet> gaps() const override { return gaps_; }
  void select(Needs needs) override { request_.needs = needs; }
  LeftOut left_out() const override { return left_out_; }

  std::vector<std::vector<double>> sample(std::span<const Probe> probes,
                                          std::size_t count) override {
    request_.step = Step::sample;
    request_.probes.assign(probes.begin(), probes.end());
    request_.count = count;
    std::vector<std::vector<double>> samples(probes.size());
    for (const ShardReply& reply : ask(0, shards_.count)) keep_smallest(reply, samples);
    request_.probes.clear();
    return samples;
  }

  // How deep a clip's shortlist reaches shows only once it is made.
  Ranking& ranking(const Measure& measure, std::size_t count) override {
    request_.measure = measure;
    for (std::size_t depth = std::max(count * (measure.is_clip() ? 2 : 1), kLeads);
         !has_all_ && depth > gathered_; depth = ranking_->depth()) {
      gather(depth);
      Pass unreported;
      if (query().within) ranking_->keep_survivors(unreported);
      if (!measure.is_clip()) break;
      ranking_->shortlist(count, unreported);
    }
    return *ranking_;
  }

  // Whether a frame shows the thing depends on no other, so each shard's sightings stand.
  Answer answer_for_same() {
    request_.step = Step::sight;
    std::vector<SightedFile> files;
    for (ShardReply& reply : ask(0, shards_.count)) {
      std::ranges::move(reply.sighted, std::back_inserter(files));
      left_out_ += reply.left_out;
    }
    return answer_of(files, query(), left_out_, monitor_);
  }

 private:
  ExtractorSet absent_from(const ShardReply& reply) const {
    return all_of(*format_) & ~all_of(RowFormat(reply.settings, format_->level()));
  }

  std::vector<ShardReply> ask(std::size_t first, std::size_t last) {
    std::vector<ShardReply> replies;
    for (const Bytes& bytes : shards_.ask(Json::to_cbor(request_), first, last)) {
      replies.push_back(Json::from_cbor(bytes));
      if (request_.step != Step::gather && request_.step != Step::sight) continue;
      for (const std::string& warning : replies.back().warnings) {
        if (warned_.insert(warning).second) monitor_.warn(warning);
      }
    }
    if (replies.size() != last - first) throw Error("a shard did not answer");
    return replies;
  }

  // Has the first shard fill in what none of them holds.
  ShardReply fill_in_elsewhere(Query part) {
    std::swap(request_.query, part);
    request_.step = Step::fill_in;
    ShardReply reply = ask(0, 1).front();
    request_.query = std::move(part);
    return reply;
  }

  // An indexed example may be on no drive here, and any other on no drive of the shards.
  void fill_in_examples(std::span<const ShardReply> replies) {
    const ExtractorSet wanted = analyses_wanted(query(), *format_);
    std::vector<Example> examples = query().examples;
    for (std::size_t i = 0; i < examples.size(); ++i) {
      const Example* best = nullptr;
      for (const ShardReply& reply : replies) {
        const auto found = reply.examples.find(i);
        if (found == reply.examples.end()) continue;
        if (best == nullptr || is_likelier(found->second, *best, examples[i]))
          best = &found->second;
      }
      Example& example = examples[i];
      if (best != nullptr) {
        example = *best;
      } else if (!example.hash.empty()) {
        example =
            fill_in_elsewhere({.examples = {example}, .tiles = query().tiles, .same = query().same})
                .examples.at(0);
      } else if (example.vectors.empty()) {
        example.hash = identity_hash(example.address.path, monitor_);
      }
      if (!query().same) {
        complete_example(example, wanted, *format_, client_, monitor_);
      } else if (!has_survey(example, format_->settings())) {
        survey_in_worker(example, format_->settings(), client_, monitor_);
      }
    }
    keep_latest(examples);
    request_.query.examples = std::move(examples);
  }

  void fill_in_labels(std::span<const ShardReply> replies) {
    std::vector<LabelClause> labels = query().labels;
    for (std::size_t i = 0; i < labels.size(); ++i) {
      if (!labels[i].source) continue;
      const auto holder = std::ranges::find_if(
          replies, [&](const ShardReply& reply) { return reply.labels.contains(i); });
      labels[i] = holder != replies.end() ? holder->labels.at(i)
                                          : fill_in_elsewhere({.labels = {labels[i]}}).labels.at(0);
    }
    request_.query.labels = std::move(labels);
  }

  // Leaves each list with the request's count of the smallest distances so far.
  void keep_smallest(const ShardReply& reply, std::vector<std::vector<double>>& lists) const {
    for (std::size_t i = 0; i < reply.distances.size(); ++i) {
      std::vector<double>& list = lists.at(i);
      const auto added =
          list.insert(list.end(), reply.distances[i].begin(), reply.distances[i].end());
      std::ranges::inplace_merge(list, added);
      list.resize(std::min(list.size(), request_.count));
    }
  }

  // In waves that grow fourfold, each within the radii that the ones before have left: the rows
  // sent then grow with the logarithm of the number of shards.
  void gather(std::size_t depth) {
    const std::size_t parts = std::max<std::size_t>(request_.measure.aims.size(), 1);
    request_.step = Step::gather;
    request_.count = gathered_ = depth;
    request_.radii.assign(parts, HUGE_VAL);
    left_out_ = {};
    std::vector<std::vector<double>> nearest(parts);
    std::vector<FileExcerpt> files;
    for (std::size_t shard = 0; shard < shards_.count;) {
      for (ShardReply& reply :
           ask(shard, std::min(shards_.count, std::max<std::size_t>(1, 4 * shard)))) {
        for (FileExcerpt& file : reply.files) file.missing |= absent_[shard];
        std::ranges::move(reply.files, std::back_inserter(files));
        keep_smallest(reply, nearest);
        left_out_ += reply.left_out;
        ++shard;
      }
      for (std::size_t i = 0; i < parts; ++i) {
        // Another machine may round the same distance differently.
        if (nearest[i].size() == depth) request_.radii[i] = nearest[i].back() * (1 + 1e-9);
      }
    }
    has_all_ = nearest.front().size() < depth;
    rank(std::move(files));
  }

  void rank(std::vector<FileExcerpt> files) {
    std::ranges::sort(files, {},
                      [](const FileExcerpt& file) -> const auto& { return file.facts.path; });
    ranking_.reset();
    Excerpts& rows = excerpts_.emplace(*format_, std::move(files));
    ranking_.emplace(scope_.emplace(rows, rows.selection(), request_.needs),
                     search_.emplace(NearestSearch{rows, monitor_}), request_.measure,
                     query().labels.empty() ? nullptr : &rows, query());
  }

  const Shards& shards_;
  const Monitor& monitor_;
  Collection client_{std::filesystem::temp_directory_path()};  // never opened: it lends its workers
  ShardRequest request_;
  std::optional<RowFormat> format_;
  std::set<ExtractorSet> gaps_;
  std::vector<ExtractorSet> absent_;  // from all the rows of each shard
  std::set<std::string> warned_;

  std::size_t gathered_ = 0;
  bool has_all_ = false;
  LeftOut left_out_;
  std::optional<Excerpts> excerpts_;
  std::optional<Scope> scope_;
  std::optional<NearestSearch> search_;
  std::optional<Ranking> ranking_;
};

}  // namespace

Answer search_shards(const Shards& shards, Query query, const Monitor& monitor) {
  if (shards.count == 0) throw UsageError("there are no shards");
  if (query.first_layer_only || query.keep) {
    throw UsageError("layer and keep work on one collection, not on shards");
  }
  validate(query);
  keep_latest(query.examples);
  for (LabelClause& clause : query.labels) {
    if (clause.source) clause.source->address.path = absolute_path(clause.source->address.path);
  }
  for (auto& folder : query.filter.under) folder = absolute_path(folder);
  ShardedCorpus corpus(shards, std::move(query), monitor);
  return corpus.query().same ? corpus.answer_for_same() : answer_query(corpus, monitor);
}

}  // namespace quadrat
