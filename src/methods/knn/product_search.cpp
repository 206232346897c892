#include "methods/knn/product_search.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "base/monitored_for.h"
#include "methods/knn/product_kernels.h"
#include "methods/knn/rounding.h"
#include "methods/knn/shortlist.h"

namespace quadrat::knn {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
constexpr double kCandidateCost = 600;
constexpr double kAbandoned = -1;  // as a radius

// The queries that share a pass over the vectors.
struct Party {
  Party(const Batch& batch, std::span<const std::size_t> numbers) : numbers(numbers) {
    for (const std::size_t i : numbers) {
      queries.emplace_back(batch.store, batch.removed, batch.point(i),
                           options.emplace_back(batch.options_of(i)));
      queries.back().start_from_previous();
    }
  }

  // A median, since what is near the queries needs the precision.
  std::vector<double> centre() const {
    std::vector<double> centre(queries.front().point().size());
    std::vector<float> column(std::min<std::size_t>(queries.size(), 15));
    for (std::size_t i = 0; i < centre.size(); ++i) {
      for (std::size_t row = 0; row < column.size(); ++row) {
        column[row] = queries[row * queries.size() / column.size()].point()[i];
      }
      std::ranges::nth_element(column, column.begin() + column.size() / 2);
      centre[i] = column[column.size() / 2];
    }
    return centre;
  }

  std::span<const std::size_t> numbers;
  std::deque<SearchOptions> options;
  std::deque<Query> queries;
};

// One thread's pass. With y and z the images of a vector and a query, the squared distance is
// |y|² + |z|² - 2 y·z, and the product of their integers gives y·z to within the allowance.
class ProductPass {
 public:
  // A query is abandoned once it has measured more vectors than `most_visits`.
  ProductPass(Party& party, double most_visits)
      : queries_(party.queries),
        most_visits_(most_visits),
        rounder_(queries_.front().metric(), party.centre()),
        allowance_(rounder_.allowance()),
        panels_(divide_up(queries_.size(), kPanelQueries)) {
    for (Query& query : queries_) shortlists_.emplace_back(query);
    fill_panels();

    constexpr std::size_t kCachedValues = 1 << 16;
    const std::size_t pairs = block_.pairs = rounder_.pairs();
    const std::size_t most = std::clamp<std::size_t>(kCachedValues / 2 / pairs, 24, 384);
    block_.scales.resize(round_up(most, kTileVectors));
    block_.squares.resize(block_.scales.size());
    block_.values.resize(block_.scales.size() * 2 * pairs);
    matches_.resize(block_.scales.size() * kPanelQueries);
  }

  void run(Run ids, const Monitor& monitor) {
    std::size_t seen = 0;
    for (std::size_t next = ids.first; next < ids.end(); seen += block_.count) {
      monitor.check();
      // The first blocks are small, since the radii then shrink fastest.
      fill_block(next, ids.end(), std::clamp(seen, kTileVectors, block_.scales.size()));
      for (std::size_t panel = 0; panel < panels_.size(); ++panel) match(panel);
    }
    for (Shortlist& shortlist : shortlists_) {
      Tally& tally = shortlist.tally;
      tally.products += {"", 2 * block_.pairs, seen, tally.candidates, seen * block_.pairs * 4};
      shortlist.finish();
    }
  }

 private:
  void fill_panels() {
    std::vector<std::int16_t> integers(2 * rounder_.pairs());
    for (Panel& panel : panels_) panel.values.resize(integers.size() * kPanelQueries);
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      rounder_.round(queries_[i].point(), rounded_queries_, integers.data());
      std::int16_t* lane = &panels_[i / kPanelQueries].values[i % kPanelQueries * 2];
      for (std::size_t at = 0; at < integers.size(); at += 2) {
        std::copy_n(&integers[at], 2, lane + at * kPanelQueries);
      }
    }
    per_unit_ = 1 / std::ranges::max(rounded_queries_, {}, &Rounded::scale).scale;
    for (std::size_t i = 0; i < queries_.size(); ++i) {
      panels_[i / kPanelQueries].scales[i % kPanelQueries] =
          static_cast<float>(2 * rounded_queries_[i].scale * per_unit_);
    }
  }

  // Takes up to `most` allowed vectors from `next` on.
  void fill_block(std::size_t& next, std::size_t end, std::size_t most) {
    const Query& any = queries_.front();
    rounded_.clear();
    ids_.clear();
    while (ids_.size() < most && (next = any.next_allowed(next, end)) < end) {
      Run run{next, 0};
      while (run.end() < end && ids_.size() + run.size < most && any.allows(run.end())) ++run.size;
      rounder_.round(any.store().fetch(run, buffer_), rounded_,
                     &block_.values[ids_.size() * 2 * block_.pairs]);
      while (ids_.size() < rounded_.size()) ids_.push_back(next++);
    }
    block_.count = ids_.size();
    for (std::size_t i = 0; i < block_.count; ++i) {
      block_.scales[i] = static_cast<float>(rounded_[i].scale * per_unit_);
      block_.squares[i] = in_units(rounded_[i].square - 2 * rounded_[i].slack);
    }
  }

  float in_units(double square) const { return static_cast<float>(square * per_unit_ * per_unit_); }

  void match(std::size_t number) {
    constexpr float kUnderflow = 1e-25F;
    Panel& panel = panels_[number];
    const std::size_t first = number * kPanelQueries;
    const std::size_t count = std::min(kPanelQueries, queries_.size() - first);
    std::ranges::fill(panel.thresholds, kInfinity);
    for (std::size_t i = first; i < first + count; ++i) {
      const auto visits = static_cast<double>(shortlists_[i].tally.floats.vectors_in);
      if (visits > most_visits_) queries_[i].narrow(kAbandoned);
      if (queries_[i].radius() == kAbandoned) continue;
      const Rounded& z = rounded_queries_[i];
      panel.thresholds[i - first] =
          in_units(z.square - 2 * z.slack - queries_[i].radius()) - kUnderflow;
    }
    const std::size_t found = find_matches(block_, panel, allowance_, matches_.data());
    for (const auto [vector, query, product] : std::span(matches_).first(found)) {
      if (query >= count) continue;
      const Rounded& y = rounded_[vector];
      const Rounded& z = rounded_queries_[first + query];
      const double scales = 2 * y.scale * z.scale;
      const double estimate = y.square + z.square - scales * product;
      const double error = scales * allowance_ + y.slack + z.slack;
      Shortlist& shortlist = shortlists_[first + query];
      ++shortlist.tally.candidates;
      shortlist.defer(ids_[vector], estimate - error, estimate + error);
    }
  }

  std::deque<Query>& queries_;
  double most_visits_;
  Rounder rounder_;
  std::int32_t allowance_;
  double per_unit_ = 0;  // floats count in the largest scale of a query, so no query overflows them

  std::vector<Panel> panels_;
  std::vector<Rounded> rounded_queries_;
  std::vector<Shortlist> shortlists_;

  ShortVectors block_;
  std::vector<Rounded> rounded_;
  std::vector<std::size_t> ids_;
  std::vector<Match> matches_;
  std::vector<float> buffer_;
};

// For each of `count` queries that share a pass, leaving out the visits that any search must make.
double cost_by_products(const Batch& batch, std::size_t count) {
  const Metric& metric = *batch.options.metric;
  const auto dim = static_cast<double>(metric.dim());
  const auto width = static_cast<double>(Rounder::width_under(metric));
  const double rounding = 400 + 12 * width + dim * static_cast<double>(metric.row_count());
  const double products = (1.5 + 0.3 * width) * static_cast<double>(round_up(count, kPanelQueries));
  const auto& allowed = batch.options.allowed;
  const auto vectors = static_cast<double>(batch.store.size() - std::ranges::count(allowed, 0));
  const double k = std::min(static_cast<double>(batch.options.k), vectors);
  const double candidates = k * (1 + std::log((vectors + 1) / (k + 1)));  // if in random order
  return vectors * (rounding + products) / static_cast<double>(count) + candidates * kCandidateCost;
}

}  // namespace

SearchOptions Batch::options_of(std::size_t i) const {
  SearchOptions one = options;
  const std::size_t share = options.previous.size() / size();
  one.previous = options.previous.subspan(i * share, share);
  return one;
}

std::vector<std::size_t> Batch::probes() const {
  std::vector<std::size_t> numbers(std::min<std::size_t>(1 + size() / 256, 8));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = i * size() / numbers.size();
  return numbers;
}

double Batch::cost_of(const SearchStats& stats) const {
  constexpr double kPlanning = 5e4;
  const auto dim = static_cast<double>(store.dim());
  const auto rows = static_cast<double>(options.metric->row_count());
  double cost = kPlanning + kCandidateCost * static_cast<double>(stats.candidates) +
                dim * (200 + rows * dim * 4);
  for (const LayerStats& layer : stats.layers) cost += 1.5 * static_cast<double>(layer.bytes_read);
  const std::size_t needless = stats.visits - std::min(stats.visits, options.k);
  return cost + static_cast<double>(needless) * visit_cost(store, *options.metric);
}

void search_by_products(const Batch& batch, std::span<const std::size_t> numbers, double cost_alone,
                        std::span<std::optional<SearchResult>> results, const Monitor& monitor) {
  constexpr std::size_t kLargestParty = 1024;
  constexpr std::size_t kMostNeighbors = 1 << 18;  // that a party keeps at once
  const SearchOptions& options = batch.options;
  if (numbers.empty() || options.first_layer_only || options.k == 0 ||
      Rounder::width_under(*options.metric) == 0) {
    return;
  }

  // Threads take parties of their own while those stay large, and otherwise share the vectors.
  const auto threads = static_cast<std::size_t>(thread_count(options.threads));
  const std::size_t largest = std::clamp(kMostNeighbors / options.k, kPanelQueries, kLargestParty);
  std::size_t parties = divide_up(numbers.size(), largest);
  if (numbers.size() >= threads * 256) parties = round_up(parties, threads);
  const std::size_t size = round_up(divide_up(numbers.size(), parties), kPanelQueries);
  parties = divide_up(numbers.size(), size);
  if (cost_by_products(batch, std::min(size, numbers.size())) >= cost_alone) return;

  const std::size_t ids = batch.store.size();
  const std::size_t parts = parties >= threads ? 1 : std::min(threads, 1 + ids / 2048);
  const double most_visits =
      2.0 * options.k + cost_alone / visit_cost(batch.store, *options.metric);
  const int party_threads = parts == 1 ? options.threads : 1;
  monitored_for(parties, party_threads, monitor, [&](std::size_t number, const Monitor& own) {
    const auto rest = numbers.subspan(number * size);
    Party party(batch, rest.first(std::min(size, rest.size())));
    monitored_for(parts, options.threads, own, [&](std::size_t part, const Monitor& inner) {
      const std::size_t first = part * ids / parts;
      ProductPass(party, most_visits).run({first, (part + 1) * ids / parts - first}, inner);
    });
    for (std::size_t i = 0; i < party.numbers.size(); ++i) {
      Query& query = party.queries[i];
      if (query.radius() != kAbandoned) results[party.numbers[i]] = query.finish();
    }
  });
}

}  // namespace quadrat::knn
