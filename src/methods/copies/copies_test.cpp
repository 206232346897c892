#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <set>

#include "methods/copies/channel.h"
#include "methods/copies/comparison.h"
#include "methods/copies/exposure.h"
#include "methods/copies/groups.h"
#include "methods/copies/placement.h"

namespace quadrat::copies {
namespace {

Channel clouds(unsigned seed) {
  std::mt19937 random(seed);
  Channel noise({160, 160});
  for (float& value : noise.values) value = static_cast<float>(random() % 1001) - 372;
  return blurred(noise, 3);
}

Image view(const Channel& ground, const Affine& map, Size size) {
  const Channel grid(size);
  Image image{.size = size};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float value = std::clamp(ground.at(map(grid.position(x, y))), 0.0F, 255.0F);
      image.rgb.insert(image.rgb.end(), 3, static_cast<std::uint8_t>(value));
    }
  }
  return image;
}

TEST(Copies, RecoverAPlantedPlacement) {
  const Affine planted{0.06F, 0.8F, 0.04F, 0.8F, -0.06F, 0.15F};  // cropped, tilted and transposed
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Image original = view(clouds(seed), {}, {160, 160});
    const Image copy = view(clouds(seed), planted, {90, 90});
    const Affine guess = guess_placement(sketch_of(copy), sketch_of(original)).value_or(Affine{});
    const Affine found = align(copy, original, guess).value_or(Affine{});
    for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{1, 1}}) {
      EXPECT_LT(distance(found(corner), planted(corner)), 0.005F);
    }
    EXPECT_TRUE(place_copy(copy, original, guess));
    EXPECT_FALSE(place_copy(copy, view(clouds(seed + 10), {}, {160, 160}), guess));
  }
}

TEST(Copies, JudgeFewPairsHoweverManyLookTheSame) {
  const std::vector<Sketch> sketches(1000, sketch_of(view(clouds(1), {}, {80, 80})));
  for (const bool verdict : {false, true}) {
    std::atomic<std::size_t> judged = 0;
    const auto judge = [&](Pair /*pair*/, const Monitor& /*monitor*/) {
      ++judged;
      return verdict;
    };
    const auto groups = group_copies(sketches, {.are_copies = judge}, {});
    EXPECT_EQ(std::set(groups.begin(), groups.end()).size(), verdict ? 1 : sketches.size());
    EXPECT_LE(judged, 6 * sketches.size());
  }
}

TEST(Copies, LearnAPlantedToneCurve) {
  const auto lightened = [](float level) { return 255 * std::pow(level / 255, 0.7F); };
  Exposure exposure;
  for (int level = 20; level < 240; ++level) exposure.add(level, lightened(level));
  const ToneTable table = exposure.fit();
  for (const float level : {30.0F, 100.5F, 230.0F}) EXPECT_NEAR(table(level), lightened(level), 1);
}

TEST(Copies, GroupNothing) { EXPECT_TRUE(group_copies({}, {}, {}).empty()); }

}  // namespace
}  // namespace quadrat::copies
