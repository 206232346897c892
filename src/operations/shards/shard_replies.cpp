// What a shard answers.

#include <algorithm>

#include "methods/labelling/labeller.h"
#include "methods/sorting/sorter.h"
#include "operations/query/collection_corpus.h"
#include "operations/shards/messages.h"
#include "operations/shards/shards.h"
#include "storage/catalog/files.h"
#include "storage/catalog/selecting.h"
#include "storage/catalog/settings.h"

namespace quadrat {
namespace {

using Step = ShardRequest::Step;

// Collections number their labellers and classes differently, so this goes by what was learnt.
std::string fingerprint(const labelling::Labeller& labeller) {
  Json learnt{labeller.inputs.centre, labeller.class_weights};
  for (const labelling::TileClass& each : labeller.classes) learnt.push_back(each.name);
  return dump(learnt);
}

std::string fingerprint(const sorting::Sorter& sorter) {
  Json learnt{sorter.spread.centre, sorter.scores.weights.values};
  for (const labelling::TileClass& each : sorter.classes) learnt.push_back(each.name);
  return dump(learnt);
}

bool holds(catalog::Database& database, const Example& example) {
  return catalog::find_file(database, example.address.path.string()) ||
         (!example.hash.empty() && catalog::find_content(database, example.hash));
}

void introduce(Collection& shard, CollectionCorpus& corpus, Step step, ShardReply& reply) {
  catalog::Database& database = corpus.items().database();
  if (catalog::is_unfinished(database)) {
    throw Error(About(shard.folder()), "its indexing has not finished");
  }
  const Query& query = corpus.query();
  reply.folder = shard.folder();
  const catalog::Shard place = catalog::read_settings(database).shard;
  reply.number = place.number;
  reply.count = place.count;
  reply.settings = corpus.format().settings();
  reply.gaps = corpus.gaps();
  if (!query.labels.empty()) reply.labeller = fingerprint(*corpus.labeller().labeller);
  if (query.filter.needs_sorter() && semantic::current_labeller(shard, LabellerKind::pictures)) {
    reply.labeller += fingerprint(*semantic::load_sorter(shard).sorter);
  }
  for (std::size_t i = 0; i < query.filter.under.size(); ++i) {
    if (catalog::has_files_under(database, query.filter.under[i])) reply.folders.insert(i);
  }

  const auto is_mine = [&](const Example& example) {
    return step == Step::fill_in || holds(database, example);
  };
  for (std::size_t i = 0; i < query.examples.size() && corpus.format().dim() > 0; ++i) {
    if (!is_mine(query.examples[i])) continue;
    corpus.fill_in(reply.examples[i] = query.examples[i], all_of(corpus.format()));
  }
  for (std::size_t i = 0; i < query.labels.size(); ++i) {
    const auto& source = query.labels[i].source;
    if (source && is_mine(*source)) corpus.fill_in(reply.labels[i] = query.labels[i]);
  }
}

// A shard to which the model has not yet been added has shorter rows: the model comes last.
void fit(Measure& measure, const RowFormat& format) {
  const std::size_t dim = format.dim();
  for (Aim& aim : measure.aims) {
    std::erase_if(aim, [&](const Probe& probe) { return (probe.analyses & ~all_of(format)) != 0; });
    for (Probe& probe : aim) {
      const knn::Metric& metric = probe.metric;
      if (metric.dim() == dim) continue;
      std::vector<double> rows;
      for (std::size_t i = 0; i < metric.row_count(); ++i) {
        std::ranges::copy(metric.rows().subspan(i * metric.dim(), dim), std::back_inserter(rows));
      }
      probe.metric = knn::Metric::low_rank(metric.weights().first(dim), rows);
      probe.point.resize(dim);
    }
  }
}

void gather(CollectionCorpus& corpus, ShardRequest& request, ShardReply& reply) {
  fit(request.measure, corpus.format());
  const Ranking& ranking = corpus.rank_by(request.measure);
  std::set<RowId> rows;
  std::set<RowId> opened;
  auto radius = request.radii.begin();
  for (const MomentSearch& part : ranking.parts()) {
    Pass unreported;
    const auto nearest = part.distance().nearest({request.count, *radius++}, unreported);
    std::ranges::transform(nearest, std::back_inserter(reply.distances.emplace_back()),
                           &Candidate::dist2);
    for (const Candidate& candidate : nearest) rows.insert(candidate.row);
    if (!request.measure.finds_moments) continue;
    for (const RowId row : stretches_near(part.distance(), nearest)) opened.insert(row);
  }
  reply.files = excerpts_of(rows, opened, ranking.scope(), corpus.labels());
  reply.left_out = corpus.left_out();
}

}  // namespace

Bytes answer_as_shard(Collection& shard, const Bytes& message, const Monitor& monitor) {
  ShardRequest request = Json::from_cbor(message);
  ShardReply reply;
  Monitor collecting = monitor;
  collecting.on_warning = [&](const std::string& warning) { reply.warnings.push_back(warning); };
  if (request.query.same) prepare_landmarks(shard, collecting);
  CollectionCorpus corpus(shard, std::move(request.query), collecting);
  if (request.step == Step::meet || request.step == Step::fill_in) {
    introduce(shard, corpus, request.step, reply);
    return Json::to_cbor(reply);
  }

  if (request.step == Step::sight) {
    reply.sighted = sight(shard, corpus, reply.left_out, collecting);
    return Json::to_cbor(reply);
  }

  request.needs.absent = request.needs.used & ~all_of(corpus.format());
  corpus.select(request.needs);
  if (request.step == Step::gather) {
    gather(corpus, request, reply);
  } else if (request.needs.absent == 0) {
    reply.distances = corpus.sample(request.probes, request.count);
  }
  return Json::to_cbor(reply);
}

}  // namespace quadrat
