#include "quadrat/records/geo.h"

#include "base/testing.h"

namespace quadrat {
namespace {

TEST(Geo, BoxesMeetAcrossTheDateLine) {
  const Bounds pacific{170, -10, -170, 10};
  EXPECT_TRUE(intersects(pacific, {-175, 0, -160, 5}));
  EXPECT_TRUE(intersects({-180, -90, 180, 90}, pacific));
  EXPECT_FALSE(intersects(pacific, {0, 0, 10, 5}));
}

TEST(Geo, ARegionAcrossTheDateLineKeepsWestAndEast) {
  const Footprint footprint{.steps = 1, .lattice = {178, 52, -178, 52, 178, 50, -178, 50}};
  EXPECT_EQ(footprint.bounds_of({25, 0, 50, 50}, {100, 100}), (Bounds{179, 51, -179, 52}));
}

using testing::ElementsAre;

TEST(Geo, TheOutlineOfATurnedPictureIsNotItsBox) {
  const Footprint footprint{.steps = 1, .lattice = {10, 52, 12, 50, 8, 50, 10, 48}};
  EXPECT_THAT(footprint.outline_of({0, 0, 50, 50}, {100, 100}),
              ElementsAre(Ring{{10, 52}, {9, 51}, {10, 50}, {11, 51}, {10, 52}}));
}

TEST(Geo, TheOutlineOfAMirroredPictureRunsAnticlockwiseToo) {
  const Footprint footprint{.steps = 1, .lattice = {0, 0, 2, 0, 0, 2, 2, 2}};
  EXPECT_THAT(footprint.outline_of({0, 0, 10, 10}, {10, 10}),
              ElementsAre(Ring{{0, 0}, {2, 0}, {2, 2}, {0, 2}, {0, 0}}));
}

TEST(Geo, AnOutlineIsCutAtTheDateLine) {
  const Footprint footprint{.steps = 1, .lattice = {178, 52, -178, 52, 178, 50, -178, 50}};
  EXPECT_THAT(footprint.outline_of({0, 0, 100, 100}, {100, 100}),
              ElementsAre(Ring{{-180, 50}, {-178, 50}, {-178, 52}, {-180, 52}, {-180, 50}},
                          Ring{{178, 52}, {178, 50}, {180, 50}, {180, 52}, {178, 52}}));
}

}  // namespace
}  // namespace quadrat
