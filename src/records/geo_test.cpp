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

}  // namespace
}  // namespace quadrat
