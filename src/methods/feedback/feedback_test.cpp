#include "methods/feedback/feedback.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "base/testing.h"
#include "methods/feedback/rank_map.h"

namespace quadrat::feedback {
namespace {

using testing::ElementsAre;
using testing::FloatEq;
using Vector = std::vector<float>;
using Marked = std::vector<std::pair<Vector, double>>;

constexpr Learner kLearners[] = {Learner::automatic, Learner::mars, Learner::mindreader};

Plan plan_for(Learner learner, const Marked& marked, Vector weights = {}) {
  std::vector<Mark> marks;
  for (const auto& [vector, relevance] : marked) marks.push_back({vector, relevance});
  if (weights.empty()) weights.assign(marked[0].first.size(), 1);
  return learn(learner, marks, weights);
}

double distance(const Plan& plan, const Vector& vector) {
  return plan.metric.squared_distance(plan.point, vector);
}

double merit(const Plan& plan, const Vector& vector) {
  return plan.score ? plan.score(vector) : -distance(plan, vector);
}

Vector random_vector(std::size_t dim, std::mt19937& random) {
  Vector vector(dim);
  std::ranges::generate(vector, [&] { return std::normal_distribution<float>()(random); });
  return vector;
}

TEST(Learn, OneLikeOrItsCopiesIsAPlainSearch) {
  const Vector like{0.1F, 2, 3};
  for (const Learner learner : kLearners) {
    for (const Marked& marks : {Marked{{like, 2}}, Marked{{like, 1}, {like, 3}, {like, -1}}}) {
      const Plan plan = plan_for(learner, marks, {3, 0, 1});
      EXPECT_EQ(plan.point, like);
      EXPECT_THAT(plan.metric.weights(), ElementsAre(3, 0, 1));
      EXPECT_FALSE(plan.score);
    }
  }
}

TEST(Learn, NeverUsesADimensionWithoutWeight) {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  for (const Learner learner : kLearners) {
    const Plan plan =
        plan_for(learner, {{{0, nan, 1}, 1}, {{1, 9, 3}, 1}, {{4, 2, 2}, -1}}, {2, 0, 1});
    EXPECT_EQ(distance(plan, {1, -50, 1}), distance(plan, {1, 70, 1}));
    EXPECT_EQ(merit(plan, {1, -50, 1}), merit(plan, {1, 70, 1}));
  }
}

TEST(Learn, AWeightActsLikeStretchingItsDimension) {
  for (const Learner learner : kLearners) {
    const Plan weighted = plan_for(learner, {{{0, 1}, 1}, {{1, 3}, 2}, {{2, 2}, -1}}, {9, 1});
    const Plan stretched = plan_for(learner, {{{0, 1}, 1}, {{3, 3}, 2}, {{6, 2}, -1}});
    EXPECT_NEAR(distance(weighted, {2, 5}), distance(stretched, {6, 5}), 1e-4);
    EXPECT_NEAR(merit(weighted, {2, 5}), merit(stretched, {6, 5}), 1e-4);
  }
}

TEST(Learn, TheStrongerLikeCountsForMore) {
  for (const Learner learner : kLearners) {
    const Plan plan = plan_for(learner, {{{-1, 0}, 3}, {{1, 0}, 1}});
    EXPECT_GT(merit(plan, {-1, 1}), merit(plan, {1, 1}));
    EXPECT_LT(plan.point[0], 0);
  }
}

TEST(Learn, RefusesMarksThatSayNothing) {
  const auto learning = [](const Marked& marks) {
    return [=] { plan_for(Learner::automatic, marks, {1}); };
  };
  EXPECT_THAT(learning({{{1}, -1}, {{2}, 0}}), fails_with<UsageError>("at least one example"));
  EXPECT_THAT(learning({{{1, 2}, 1}}), fails_with<UsageError>("2 values, not 1"));
  EXPECT_THAT(learning({{{1}, std::nan("")}}), fails_with<UsageError>("relevance"));
}

TEST(Learn, StaysFiniteOnRepeatedAndContradictoryMarksAtAnyScale) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    const std::size_t dim = 1 + random() % 6;
    const auto scale = static_cast<float>(std::pow(10, round % 31 - 15));
    Marked marks(1 + random() % 8);
    for (auto& [vector, relevance] : marks) {
      vector.resize(dim);
      std::ranges::generate(vector, [&] { return scale * static_cast<float>(random() % 2); });
      relevance = std::pow(10, round % 3 * std::normal_distribution<>(0, 6)(random));
      if (&vector != &marks[0].first && random() % 2 == 0) relevance *= -1;
    }
    for (const Learner learner : kLearners) {
      const Plan plan = plan_for(learner, marks);
      EXPECT_TRUE(std::isfinite(distance(plan, Vector(dim, scale)))) << round;
      EXPECT_TRUE(std::isfinite(merit(plan, Vector(dim, scale)))) << round;
    }
  }
}

TEST(Learn, OnePictureKeepsItsShareBesideThousandsOfKeyFrames) {
  Marked marks(3000, {{0}, 1.0 / 3000});
  marks.insert(marks.begin() + 1234, {{10}, 1});
  EXPECT_NEAR(plan_for(Learner::mars, marks).point[0], 5, 0.05);
}

TEST(Mars, WeighsByInverseVarianceWithAProductOfOne) {
  const Plan plan = plan_for(Learner::mars, {{{0, 0}, 1}, {{2, 4}, 1}, {{50, 0}, -1}});
  EXPECT_THAT(plan.point, ElementsAre(FloatEq(1), FloatEq(2)));
  EXPECT_THAT(plan.metric.weights(),
              testing::Pointwise(testing::DoubleNear(1e-12), std::vector{2.0, 0.5}));
}

TEST(MindReader, ApproachesTheInverseCovarianceWithADeterminantOfOne) {
  // The deviation is 2 along the diagonal and 1 across it.
  Marked marks;
  for (int i = 0; i < 100; ++i) {
    for (const Vector& like : {Vector{2, 2}, {-2, -2}, {1, -1}, {-1, 1}})
      marks.emplace_back(like, 1);
  }
  const Plan plan = plan_for(Learner::mindreader, marks);
  EXPECT_NEAR(distance(plan, {1, 1}), 2 * 0.5, 0.02);
  EXPECT_NEAR(distance(plan, {1, -1}), 2 * 2.0, 0.04);
}

TEST(MindReader, LearnsADirectionFromTwoLikes) {
  const Plan plan = plan_for(Learner::mindreader, {{{1, 1, 0, 0}, 1}, {{-1, -1, 0, 0}, 1}});
  EXPECT_LT(distance(plan, {1, 1, 0, 0}), 0.6 * distance(plan, {1, -1, 0, 0}));
}

TEST(Automatic, OneUnlikeTurnsTheSearchAwayFromIt) {
  const Plan plan = plan_for(Learner::automatic, {{{0, 0}, 1}, {{1, 0}, -1}});
  EXPECT_LT(plan.point[0], 0);
  EXPECT_GT(merit(plan, {-0.5F, 0}), merit(plan, {0.5F, 0}));
  EXPECT_GT(merit(plan, {0, 30}), merit(plan, {0, 31}));
}

TEST(Automatic, FindsTheOneDimensionThatMatters) {
  std::mt19937 random(2);
  const auto sample = [&](bool wanted) {
    Vector vector = random_vector(40, random);
    vector[7] += wanted ? 2 : -2;
    return vector;
  };
  Marked marks;
  for (int i = 0; i < 20; ++i) marks.emplace_back(sample(i % 2 == 0), i % 2 == 0 ? 1 : -1);
  const Plan plan = plan_for(Learner::automatic, marks);
  int ordered = 0;
  for (int i = 0; i < 200; ++i) ordered += merit(plan, sample(true)) > merit(plan, sample(false));
  EXPECT_GE(ordered, 190);
}

TEST(Automatic, KeepsTwoKindsOfLikeApartFromAnUnlikeBetweenThem) {
  const Plan plan = plan_for(Learner::automatic, {{{-1}, 1}, {{1}, 1}, {{0}, -1}});
  EXPECT_GT(merit(plan, {-1.1F}), merit(plan, {0.1F}));
  EXPECT_GT(merit(plan, {1.1F}), merit(plan, {0.1F}));
}

// Distances that rise evenly from `from` to `to`.
void rise(std::vector<double>& distances, int count, double from, double to) {
  for (int i = 0; i < count; ++i) distances.push_back(from + (to - from) * i / count);
}

TEST(AutomaticCut, FindsAGroupBetweenCopiesAndOutliers) {
  for (const int group : {25, 70, 400}) {
    std::vector<double> distances{0, 0, 0.01};
    rise(distances, group, 1, 1.2);
    rise(distances, 900, 1.8, 3);
    rise(distances, 3, 20, 90);
    EXPECT_EQ(automatic_cut(distances, 20), 3 + group);
  }
}

TEST(AutomaticCut, KeepsMoreWhereTheHeadStandsOut) {
  std::vector<double> steep;
  std::vector<double> level;
  rise(steep, 1000, 0.5, 5);
  rise(level, 1000, 2, 2.5);
  EXPECT_EQ(automatic_cut(level, 20), 30);
  EXPECT_GT(automatic_cut(steep, 20), 100);
  EXPECT_GE(automatic_cut(level, 300), 300);
}

TEST(AutomaticCut, KeepsShortRankingsAndTiesWhole) {
  for (const std::size_t size : {0, 1, 20, 21, 500}) {
    EXPECT_EQ(automatic_cut(std::vector<double>(size, 0), 0), size);
  }
}

TEST(RankMap, MatchesRanksAndAlwaysRises) {
  const RankMap map({4, 1, 2, 2, 8}, {50, 10, 90, 20, 30});
  EXPECT_EQ(map(1), 10);
  EXPECT_EQ(map(3), 35);
  EXPECT_EQ(map(15), 170);
  for (int step = -20; step < 40; ++step) {
    EXPECT_LT(map(step / 4.0), map((step + 1) / 4.0));
    EXPECT_NEAR(map.inverse()(map(step / 4.0)), step / 4.0, 1e-12);
  }
  EXPECT_EQ(RankMap()(7), 7);
}

}  // namespace
}  // namespace quadrat::feedback
