#include "operations/query/label_distance.h"

#include <algorithm>

#include "methods/labelling/layout_matcher.h"

namespace quadrat::semantic {
namespace {

class DistanceToTargets : public LabelDistance {
 public:
  DistanceToTargets(std::vector<Target> targets, std::shared_ptr<const LabelIndex> index)
      : index_(std::move(index)) {
    for (Target& target : targets) {
      if (target.layout) {
        layouts_.emplace_back(std::move(*target.layout));
      } else {
        shares_.push_back(std::move(target.shares));
      }
    }
  }

  double of(RowId row) override { return of_entry(index_->entry_of(row)); }

  std::vector<Candidate> nearest(std::size_t count, const Selection& selection) override {
    std::vector<Candidate> rows;
    for (const auto [dist2, entry] : nearest_entries(count, selection)) {
      const RowRun run = index_->entries[entry].index_rows;
      for (std::uint32_t i = 0; i < run.size && rows.size() < count; ++i) {
        if (selection.allows(run[i])) rows.push_back({run[i], dist2});
      }
    }
    return rows;
  }

 private:
  // Each is a squared distance and an entry that has a selected row.
  std::vector<std::pair<double, std::size_t>> nearest_entries(std::size_t count,
                                                              const Selection& selection) {
    const auto is_selected = [&](std::size_t entry) {
      const RowRun run = index_->entries[entry].index_rows;
      for (std::uint32_t i = 0; i < run.size; ++i) {
        if (selection.allows(run[i])) return true;
      }
      return false;
    };
    std::vector<std::pair<double, std::size_t>> found;
    if (layouts_.empty() && shares_.size() == 1) {
      for (const auto [distance, entry] : index_->shares.nearest(shares_[0], count, is_selected)) {
        found.emplace_back(double{distance} * distance, entry);
      }
      return found;
    }

    known_.resize(index_->entries.size(), -1);
    for (std::size_t entry = 0; entry < known_.size(); ++entry) {
      if (is_selected(entry)) found.emplace_back(known_[entry] = of_entry(entry), entry);
    }
    count = std::min(count, found.size());
    std::ranges::partial_sort(found, found.begin() + count);
    found.resize(count);
    return found;
  }

  double of_entry(std::size_t position) {
    if (!known_.empty() && known_[position] >= 0) return known_[position];
    const LabelIndex::Entry& entry = index_->entries[position];
    double sum = 0;
    const auto add = [&](double distance) { sum += distance * distance; };
    for (labelling::LayoutMatcher& layout : layouts_) {
      add(1 - layout.similarity(entry.columns, entry.rows, entry.labels));
    }
    for (const labelling::WantedShares& shares : shares_) {
      add(index_->shares.distance(shares, position));
    }
    return sum / static_cast<double>(layouts_.size() + shares_.size());
  }

  std::shared_ptr<const LabelIndex> index_;
  std::vector<labelling::LayoutMatcher> layouts_;
  std::vector<labelling::WantedShares> shares_;
  std::vector<double> known_;  // by entry, once there has been a scan; negative if passed over
};

}  // namespace

std::unique_ptr<LabelDistance> distance_to(std::vector<Target> targets,
                                           std::shared_ptr<const LabelIndex> index) {
  return std::make_unique<DistanceToTargets>(std::move(targets), std::move(index));
}

}  // namespace quadrat::semantic
