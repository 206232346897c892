#include "methods/knn/segment_search.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/monitored_for.h"
#include "methods/knn/leaf_queue.h"
#include "methods/knn/plan.h"
#include "methods/knn/shortlist.h"

namespace quadrat::knn {
namespace {

constexpr std::size_t kMaxBatch = 32;  // leaves that go through the layers together

std::size_t live_count(const LeafState& state) {
  std::size_t count = 0;
  for (const auto bits : std::bit_cast<std::array<std::uint64_t, kLeafSize / 64>>(state.live)) {
    count += std::popcount(bits);
  }
  return count;
}

// Calls body(i) for each vector of the leaf that is not ruled out.
template <class Body>
void for_each_live(const LeafState& state, const Body& body) {
  for (std::uint32_t groups = state.live_groups; groups != 0; groups &= groups - 1) {
    const std::size_t group = std::countr_zero(groups);
    for (std::uint32_t live = state.live[group]; live != 0; live &= live - 1) {
      body(group * kGroupSize + std::countr_zero(live));
    }
  }
}

void rule_out(LeafState& state, std::size_t i) {
  const std::size_t group = i / kGroupSize;
  state.live[group] &= ~(1U << i % kGroupSize);
  if (state.live[group] == 0) state.live_groups &= ~(1U << group);
}

void restart(LeafState& state) {
  state.sums.fill(0);
  state.error2 = 0;
}

// Tries something ever more rarely while it keeps failing.
class Backoff {
 public:
  bool due() {
    if (wait_ == 0) return true;
    --wait_;
    return false;
  }

  void report(bool succeeded) {
    constexpr int kMostFailures = 5;
    failures_ = succeeded ? 0 : std::min(failures_ + 1, kMostFailures);
    wait_ = (1 << failures_) / 2;
  }

 private:
  int failures_ = 0;
  int wait_ = 0;
};

// One thread's search of one segment.
class Searcher {
 public:
  Searcher(const Segment& segment, const Plan& plan, Query& query, double allowed_share)
      : segment_(segment),
        plan_(plan),
        query_(query),
        shortlist_(query),
        tally_(shortlist_.tally),
        estimates_(query.options().first_layer_only && !plan.principal.steps.empty()),
        masks_early_(allowed_share < 0.75),
        visit_cost_(query.visit_cost()) {
    // Projections rule out most vectors in their first step; squares need most of theirs.
    for (const Step& step : plan.plain.steps) {
      for (const Operand& operand : step.operands) {
        leaf_cost_ += static_cast<double>(operand.stripe->box_bytes());
        group_cost_ += static_cast<double>(operand.stripe->group_bytes());
      }
      if (step.projects) break;
    }
    tally_.boxes.dimensions = plan.boxes.axes;
    tally_.principal.dimensions = plan.principal.dimensions;
    tally_.plain.dimensions = plan.plain.dimensions;
  }

  void run(std::size_t part, std::size_t parts, const Monitor& monitor) {
    LeafQueue queue(segment_, plan_.boxes, part, parts);
    // The first batches are small, since the radius then shrinks fastest.
    for (std::size_t size = 1; take(queue, size); size = std::min(size + size / 2 + 1, kMaxBatch)) {
      monitor.check();
      if (principal_pays()) {
        run_principal();
      } else {
        drop_disallowed();
      }
      if (!estimates_) run_plain();
      visit_candidates();
    }
    if (part == 0) tally_.boxes.vectors_in = segment_.places.ids.size;
    shortlist_.finish();
  }

 private:
  bool take(LeafQueue& queue, std::size_t size) {
    const float limit = plan_.principal.limit(query_.radius());
    batch_.clear();
    batch_vectors_ = 0;
    while (batch_.size() < size) {
      const std::optional<std::uint32_t> leaf = queue.next(limit, tally_.boxes);
      if (!leaf) break;
      LeafState& state = states_[batch_.size()];
      state.leaf = *leaf;
      state.live.fill(0xFFFF);
      state.live_groups = (1U << kLeafGroups) - 1;
      const std::size_t count = std::min(kLeafSize, segment_.places.ids.size - *leaf * kLeafSize);
      for (std::size_t i = count; i < kLeafSize; ++i) rule_out(state, i);
      restart(state);
      batch_.push_back(&state);
      batch_vectors_ += count;
    }
    tally_.boxes.vectors_kept += batch_vectors_;
    return !batch_.empty();
  }

  bool principal_pays() {
    if (plan_.principal.steps.empty()) return false;
    return estimates_ || (!std::isinf(query_.radius()) && backoff_.due());
  }

  void run_principal() {
    const bool full_batch = batch_.size() == kMaxBatch;
    const double cost_without = static_cast<double>(batch_.size()) * plain_cost(kLeafGroups);
    const std::size_t vectors = batch_vectors_;
    const std::size_t bytes = run_steps(plan_.principal, tally_.principal);
    const bool in_vain = batch_.size() > 2 && batch_vectors_ > vectors - vectors / 16;
    drop_disallowed();
    tally_.principal.vectors_kept += batch_vectors_;

    // A leaf's last few vectors are cheaper to measure than its codes are to read.
    auto cost = static_cast<double>(bytes);
    std::erase_if(batch_, [&](LeafState* state) {
      const std::size_t count = live_count(*state);
      const double by_floats = static_cast<double>(count) * visit_cost_;
      const double by_codes = plain_cost(std::popcount(state->live_groups));
      cost += std::min(by_floats, by_codes);
      if (!estimates_ && by_codes < by_floats) {
        restart(*state);
        return false;
      }
      nominate(*state, plan_.principal);
      batch_vectors_ -= count;
      return true;
    });
    // Small batches come while the radius is wide, so only an utter failure counts.
    if (full_batch || in_vain) backoff_.report(cost < cost_without);
  }

  double plain_cost(std::size_t groups) const {
    return leaf_cost_ + group_cost_ * static_cast<double>(groups);
  }

  void run_plain() {
    run_steps(plan_.plain, tally_.plain);
    tally_.plain.vectors_kept += batch_vectors_;
    for (const LeafState* state : batch_) nominate(*state, plan_.plain);
  }

  std::size_t run_steps(const Bound& bound, LayerStats& stats) {
    const float limit = bound.limit(query_.radius());
    std::size_t bytes = 0;
    for (const Step& step : bound.steps) {
      if (batch_.empty()) break;
      bytes += run_step(step, limit, batch_);
    }
    stats.vectors_in += batch_vectors_;
    stats.bytes_read += bytes;
    recount();
    return bytes;
  }

  void recount() {
    batch_vectors_ = 0;
    for (const LeafState* state : batch_) batch_vectors_ += live_count(*state);
  }

  void drop_disallowed() {
    if (!masks_early_) return;
    std::erase_if(batch_, [&](LeafState* state) {
      for_each_live(*state, [&](std::size_t i) {
        if (!query_.allows(id_of(*state, i))) rule_out(*state, i);
      });
      return state->live_groups == 0;
    });
    recount();
  }

  std::size_t id_of(const LeafState& state, std::size_t i) const {
    const ArrayPlaces& places = segment_.places;
    const std::size_t member = segment_[places.members][state.leaf * kLeafSize + i];
    if (member >= places.ids.size) query_.store().file()->throw_damaged("an id is out of range");
    return places.ids.first + member;
  }

  void nominate(const LeafState& state, const Bound& bound) {
    const double error = std::sqrt(state.error2);
    for_each_live(state, [&](std::size_t i) {
      ++tally_.candidates;
      const double sum = state.sums[i];
      const double least =
          estimates_ ? sum * bound.unit * bound.unit : bound.least_distance(std::sqrt(sum) - error);
      if (!(least <= query_.radius())) return;
      const std::size_t id = id_of(state, i);
      if (!query_.allows(id)) return;
      if (estimates_) {
        shortlist_.accept({static_cast<std::int64_t>(id), least});
      } else if (bound.whole) {
        shortlist_.defer(id, least, bound.most_distance(std::sqrt(sum) + error));
      } else {
        unbounded_.push_back({static_cast<std::int64_t>(id), least});
      }
    });
  }

  // True distances give a smaller radius than upper bounds, and are worth a small share of the
  // time.
  void visit_candidates() {
    constexpr double kShare = 0.1;
    shortlist_.visit(unbounded_);
    const std::size_t read = tally_.principal.bytes_read + tally_.plain.bytes_read;
    const auto visits = static_cast<double>(shortlist_.deferred());
    if (visits * visit_cost_ > kShare * static_cast<double>(read - read_at_visit_)) return;
    shortlist_.visit_deferred();
    read_at_visit_ = read;
  }

  const Segment& segment_;
  const Plan& plan_;
  Query& query_;
  Shortlist shortlist_;
  Tally& tally_;
  bool estimates_;    // the principal layer's sums are the answer
  bool masks_early_;  // looking a vector up costs half as much as reading its codes

  // In bytes of codes.
  double visit_cost_;
  double leaf_cost_ = 0;
  double group_cost_ = 0;

  Backoff backoff_;  // on data without structure, the principal layer saves less than it reads

  std::array<LeafState, kMaxBatch> states_;
  std::vector<LeafState*> batch_;
  std::size_t batch_vectors_ = 0;
  std::vector<Neighbor> unbounded_;  // those with no upper bound, which cannot wait
  std::size_t read_at_visit_ = 0;
};

// Judging by a sample.
double allowed_share(const Query& query, Run ids) {
  constexpr std::size_t kSamples = 509;
  if (!query.filters()) return 1;
  double allowed = 0;
  for (std::size_t i = 0; i < kSamples; ++i) {
    allowed += query.allows(ids.first + i * ids.size / kSamples);
  }
  return allowed / kSamples;
}

}  // namespace

void search_segment(const Space& space, const Segment& segment, Query& query,
                    const Monitor& monitor) {
  constexpr std::size_t kBytesPerThread = 32 << 20;  // less is done before a thread has woken
  const Run ids = segment.places.ids;
  const double share = allowed_share(query, ids);
  const double usual_cost = static_cast<double>(space.dim) / 32;  // for each vector
  const bool few_allowed = query.filters() && !query.options().first_layer_only &&
                           share * query.visit_cost() < usual_cost;
  const auto plan = few_allowed ? std::nullopt : make_plan(space, segment, query);
  if (!plan) {
    visit_all(query, ids, monitor);
    return;
  }
  const int threads = query.options().threads;
  const std::size_t useful = segment.places.bytes / kBytesPerThread;
  const std::size_t parts = useful <= 1 ? 1 : std::min<std::size_t>(useful, thread_count(threads));
  monitored_for(parts, threads, monitor, [&](std::size_t part, const Monitor& own) {
    Searcher(segment, *plan, query, share).run(part, parts, own);
  });
}

}  // namespace quadrat::knn
