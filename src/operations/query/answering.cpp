// A query's way through, for one collection and for shards alike.

#include <algorithm>

#include "operations/query/strategy.h"
#include "operations/ranking/screen.h"

namespace quadrat {
namespace {

// Each block's distance alone, as a fraction of their sum, in what the labels leave.
std::map<std::string, double> feature_shares(const Candidate& hit, const RowDistance& distance,
                                             bool has_labels) {
  const SearchIndex& index = distance.scope().items().index();
  const Probe& probe = distance.probe_for(hit.row);
  const auto vector = index.vector(hit.row);
  std::map<std::string, double> shares;
  double sum = 0;
  std::size_t offset = 0;
  for (const Block& block : index.format.blocks()) {
    std::vector<float> differing_here = probe.point;
    std::copy_n(&vector[offset], block.size, &differing_here[offset]);
    sum += shares[block.name] = probe.metric.squared_distance(probe.point, differing_here);
    offset += block.size;
  }
  const double of_labels = hit.dist2 > 0 ? distance.of_labels(hit.row) / hit.dist2 : 0;
  for (auto& [name, share] : shares) share = sum > 0 ? (1 - of_labels) * share / sum : 0;
  if (has_labels) shares[kLabelsFeature] = of_labels;
  return shares;
}

std::vector<Hit> hits_of(std::span<const Candidate> screen, const Ranking& ranking,
                         const Query& query) {
  const bool explains =
      query.explain && ranking.parts().size() == 1 && ranking.distance().has_aim();
  std::vector<Hit> hits;
  for (const Candidate& candidate : screen) {
    Hit& hit = hits.emplace_back(ranking.scope().items().hit(candidate));
    hit.is_partial = !ranking.scope().is_complete(candidate.row);
    if (explains) {
      hit.feature_shares = feature_shares(candidate, ranking.distance(), !query.labels.empty());
    }
  }
  return hits;
}

}  // namespace

Answer answer_query(Corpus& corpus, const Monitor& monitor) {
  const Query& query = corpus.query();
  Strategy strategy = strategy_for(corpus, monitor);
  corpus.select(strategy.needs);
  calibrate(strategy.measure, corpus);

  Answer answer{.examples = query.examples, .labels = query.labels};
  Pass pass{query.first_layer_only ? "first layer" : "exact"};
  const auto k = static_cast<std::size_t>(query.k);
  std::size_t count = k;
  for (const Scorer& scorer : strategy.scorers) count = std::max(count, scorer.depth);

  // Folding and limits may use up rows, so the shortlist is lengthened until the screen is full.
  for (;; count *= 3) {
    Ranking& ranking = corpus.ranking(strategy.measure, count);
    std::vector<Candidate> shortlist = ranking.shortlist(count, pass);
    if (!shortlist.empty() && !strategy.scorers.empty()) {
      for (const Scorer& scorer : strategy.scorers) scorer.score(shortlist, ranking.distance());
      ranking.scope().items().sort(shortlist);
    }
    const bool is_complete = shortlist.size() < count;
    const std::vector<Candidate> screen = fill_screen(shortlist, is_complete, ranking, query);
    if (screen.size() == k || is_complete) {
      answer.hits = hits_of(screen, ranking, query);
      if (strategy.words) {
        answer.unmatched =
            strategy.words->unmatched(corpus, ranking.scope().items().index(), screen);
      }
      break;
    }
  }

  if (query.explain) answer.passes.push_back(std::move(pass));
  const LeftOut left_out = corpus.left_out();
  left_out.warn(query, monitor);
  for (const std::string& phrase : answer.unmatched) {
    monitor.warn(
        fmt::format("nothing seems to show “{}”, unless it is small or in the background; the hits "
                    "are only the nearest",
                    phrase));
  }
  answer.unreached = left_out.unreached;
  corpus.complete(answer);
  return answer;
}

}  // namespace quadrat
