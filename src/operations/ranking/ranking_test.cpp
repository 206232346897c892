#include <algorithm>

#include "operations/ranking/ranking.h"
#include "operations/ranking/stored_items.h"
#include "storage/index/testing.h"

namespace quadrat {
namespace {

// Labels that go with a row's number, so that there are many ties.
class MadeUpLabels : public LabelDistance {
 public:
  explicit MadeUpLabels(Items& items) : items_(items) {}

  double of(RowId row) override { return row.row % 11 / 10.0; }

  std::vector<Candidate> nearest(std::size_t count, const Selection& selection) override {
    std::vector<Candidate> rows;
    for (RowId row; row.row < items_.index().parts[0].segment->rows().size(); ++row.row) {
      if (selection.allows(row)) rows.push_back({row, of(row)});
    }
    items_.sort(rows);
    rows.resize(std::min(rows.size(), count));
    return rows;
  }

 private:
  Items& items_;
};

class RankingTest : public testing::Test {
 protected:
  Snapshot planted() {
    for (int i = 0; i < 300; i += 30) {
      for (int frame = 1; frame < 5; ++frame) files[i].rows.push_back(files[i + frame].rows[0]);
    }
    plant(collection, files);
    return take_snapshot(collection, Level::frames, monitor);
  }

  // One aim ranks rows, and several rank files.
  std::vector<double> by_brute_force(const Measure& measure, const Selection& selection,
                                     LabelDistance& labels) const {
    const std::size_t aims = measure.aims.size();
    std::map<std::int64_t, std::vector<double>> best;
    for (RowId row; row.row < 340; ++row.row) {
      if (!selection.allows(row)) continue;
      auto& own = best[aims == 1 ? row.row : items.index().row(row).file];
      own.resize(aims, HUGE_VAL);
      for (std::size_t i = 0; i < aims; ++i) {
        const Probe& probe = measure.aims[i].front();
        const double apart = probe.metric.squared_distance(probe.point, items.index().vector(row));
        own[i] = std::min(own[i], apart + measure.label_weight * labels.of(row));
      }
    }
    std::vector<double> distances;
    distances.reserve(best.size());
    for (const auto& [key, own] : best) {
      distances.push_back(std::reduce(own.begin(), own.end()) / static_cast<double>(aims));
    }
    std::ranges::sort(distances);
    return distances;
  }

  ScratchFolder folder;
  Collection collection{folder.path()};
  Monitor monitor;
  std::vector<PlantedFile> files = random_files(300, 2);
  Snapshot snapshot = planted();
  StoredItems items{snapshot};
};

TEST_F(RankingTest, SumsOfDistancesAreRankedAsByBruteForce) {
  ASSERT_EQ(items.index().parts.size(), 1U);
  const auto metric = knn::Metric::diagonal(planted_format().weights());
  Selection selection(items.index());
  selection.drop(RowRun{{0, 40}, 25});
  Scope scope(items, selection, {.used = 3});
  MadeUpLabels labels(items);
  const NearestSearch search{items, monitor};
  const Query query;
  for (const int aims : {1, 3}) {
    for (const double weight : {0.0, 0.3, 50.0}) {
      Measure measure{.label_weight = weight};
      for (int i = 0; i < aims; ++i) measure.aims.push_back({{3, files[7 * i].rows[0], metric}});

      const std::vector<double> expected = by_brute_force(measure, selection, labels);
      for (const std::size_t count : {1, 10, 999}) {
        Pass pass;
        const auto found = Ranking(scope, search, measure, &labels, query).shortlist(count, pass);
        ASSERT_EQ(found.size(), std::min(count, expected.size()));
        for (std::size_t i = 0; i < found.size(); ++i)
          EXPECT_NEAR(found[i].dist2, expected[i], 1e-9);
      }
    }
  }
}

TEST_F(RankingTest, AnAddressSelectsJustItsKeyFrames) {
  Selection selection(items.index());
  selection.keep_only(items.rows_at({files[30].path, 1, 3}));
  std::vector<std::string> kept;
  for (RowId row; row.row < 340; ++row.row) {
    if (selection.allows(row)) kept.push_back(to_string(items.address(items.index().row(row))));
  }
  EXPECT_THAT(kept, testing::ElementsAre(files[30].path + "#t=1", files[30].path + "#t=2"));
}

}  // namespace
}  // namespace quadrat
