#include "base/testing.h"
#include "operations/training/material.h"

namespace quadrat::semantic {
namespace {

using labelling::kNoLabel;
using testing::ElementsAre;

// On a picture of 3 × 1 tiles. Each vector is one value, the mark's label.
KeptMark mark_on(const std::string& hash, Label label, std::vector<std::uint32_t> cells) {
  const labelling::Matrix vectors(cells.size(), 1, label);
  return {{{.hash = hash}, label}, {{192, 64}, std::move(cells), vectors}};
}

TEST(Material, MarksOnOneFrameMakeOneSceneInWhichTheLaterWins) {
  const auto scenes = scenes_of(std::vector{mark_on("a", 1, {0, 1}), mark_on("a", 2, {1})}, 64);
  ASSERT_EQ(scenes.size(), 1);
  EXPECT_THAT(scenes[0].truth, ElementsAre(1, 2, kNoLabel));
  EXPECT_THAT(scenes[0].scene.vectors.values, ElementsAre(1, 2));
}

TEST(Material, AMarkOnTheEditedPictureHidesAnOlderOne) {
  const auto scenes = scenes_of(std::vector{mark_on("a", 1, {0, 1}), mark_on("b", 2, {1, 2})}, 64);
  ASSERT_EQ(scenes.size(), 2);
  EXPECT_THAT(scenes[0].truth, ElementsAre(1, kNoLabel, kNoLabel));
  EXPECT_THAT(scenes[1].truth, ElementsAre(kNoLabel, 2, 2));
}

TEST(MaskKey, TheFirstNumberAndColourOfAClassAreItsOwn) {
  const MaskKey key = parse_mask_key(
      {{"road", "0"}, {"Road", "9"}, {"road", "#010203"}, {"water", "#0000FF"}}, "classes.csv");
  ASSERT_EQ(key.classes.size(), 2);
  EXPECT_EQ(key.classes[0], (TileClass{"road", 0x010203, 0, true}));
  EXPECT_EQ(key.classes[1], (TileClass{"water", 0x0000FF}));
  EXPECT_THAT([] { parse_mask_key({{"a", "1"}, {"b", "1"}}, "c.csv"); }, fails_with("that of a"));
}

}  // namespace
}  // namespace quadrat::semantic
