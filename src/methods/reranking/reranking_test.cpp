#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "methods/reranking/blend.h"
#include "methods/reranking/diffusion.h"

namespace quadrat::reranking {
namespace {

using enum Feature::Kind;

std::vector<float> gaussian(std::size_t count, unsigned seed) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal;
  std::vector<float> values(count);
  std::ranges::generate(values, [&] { return normal(random); });
  return values;
}

TEST(Diffusion, FollowsAChainOfNeighboursPastANearerCluster) {
  std::vector<float> points;
  for (int i = 0; i < 60; ++i) points.insert(points.end(), {0.1F * i, 0});
  const std::vector<float> noise = gaussian(120, 1);
  for (int i = 0; i < 120; i += 2) {
    points.insert(points.end(), {0.05F * noise[i], 1.5F + 0.05F * noise[i + 1]});
  }
  const auto closeness = closeness_to_first(points, std::vector<float>{1, 1});
  const int farther_on_chain = 18;
  EXPECT_GT(closeness[farther_on_chain], std::ranges::max(std::span(closeness).subspan(60)));
  EXPECT_TRUE(std::ranges::is_sorted(std::span(closeness).subspan(4, 40), std::greater()));
}

TEST(Diffusion, IgnoresScaleAndDimensionsWithoutWeight) {
  const std::vector<float> points = gaussian(3 * 80, 2);
  std::vector<float> changed = points;
  for (std::size_t i = 0; i < changed.size(); i += 3) changed[i] = static_cast<float>(i);
  EXPECT_THAT(closeness_to_first(changed, std::vector<float>{0, 64, 16}),
              testing::Pointwise(testing::FloatNear(1e-3),
                                 closeness_to_first(points, std::vector<float>{0, 4, 1})));
}

TEST(Diffusion, GivesNumbersForAnyCountOfEqualOrDifferentVectors) {
  for (std::size_t count = 1; count < 60; ++count) {
    for (const auto& points : {gaussian(5 * count, 3), std::vector<float>(5 * count, 0.3F)}) {
      const Feature features[] = {{colour, 2}, {look, 1}, {model, 2}};
      const auto closeness = closeness_to_first(points, blend(points, features));
      ASSERT_EQ(closeness.size(), count);
      EXPECT_TRUE(std::ranges::all_of(closeness, [](float each) { return std::isfinite(each); }));
    }
  }
}

TEST(Blend, GivesAModelTheSameSayWhateverItsScale) {
  const Feature features[] = {{look, 1}, {model, 1}};
  std::vector<float> points = gaussian(2 * 100, 4);
  const auto before = blend(points, features);
  for (std::size_t i = 1; i < points.size(); i += 2) points[i] = 5 + points[i] / 10;
  const auto after = blend(points, features);
  EXPECT_EQ(after[0], before[0]);
  EXPECT_NEAR(after[1] / before[1], 100, 0.01);
}

TEST(Blend, KeepsTheUsersEmphasis) {
  const std::vector<float> points = gaussian(3 * 100, 5);
  const auto usual = blend(points, std::vector<Feature>{{colour, 1}, {look, 1}, {model, 1}});
  EXPECT_THAT(blend(points, std::vector<Feature>{{colour, 1, 0}, {look, 1, 4}, {model, 1}}),
              testing::ElementsAre(0, 4 * usual[1], usual[2]));
}

}  // namespace
}  // namespace quadrat::reranking
