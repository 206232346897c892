#include "methods/sorting/grouping.h"

#include <gmock/gmock.h>

#include "methods/sorting/testing.h"

namespace quadrat::sorting {
namespace {

using testing::planted;

std::vector<Rows> groups_of(const Matrix& points, std::optional<std::size_t> wanted = {},
                            int threads = 1) {
  return group(points.rows, [&](const Rows& rows) { return points.select(rows); }, wanted, threads);
}

TEST(Grouping, FindsPlantedKindsAndTheirNumber) {
  for (const auto [count, kinds] : {std::pair(12, 3), {300, 7}, {9001, 23}}) {
    const std::vector<Rows> groups = groups_of(planted(count, kinds, 20, count));
    ASSERT_EQ(groups.size(), kinds) << count;
    for (const Rows& members : groups) {
      EXPECT_NEAR(members.size(), 1.0 * count / kinds, 1);
      for (const std::size_t i : members) ASSERT_EQ(i % kinds, members[0] % kinds);
    }
  }
}

TEST(Grouping, GivesEachPictureOneGroupWhateverTheThreads) {
  const Matrix points = planted(2500, 1, 0, 1);
  const std::vector<Rows> groups = groups_of(points, 17);
  EXPECT_EQ(groups, groups_of(points, 17, 3));
  EXPECT_EQ(groups.size(), 17);
  EXPECT_TRUE(std::ranges::is_sorted(groups, std::greater(), &Rows::size));
  Rows all;
  for (const Rows& members : groups) all.insert(all.end(), members.begin(), members.end());
  std::ranges::sort(all);
  EXPECT_EQ(all, labelling::spread(2500, 2500));
}

TEST(Grouping, PutsAnOddMemberLast) {
  Matrix points = planted(40, 2, 60, 2);
  points[0][9] += 50;
  for (const Rows& members : groups_of(points, 2)) {
    if (members[0] % 2 == 0) EXPECT_EQ(members.back(), 0);
  }
}

TEST(Grouping, MakesNoMoreGroupsThanThereAreDifferentPictures) {
  const Matrix two = planted(2, 2, 5, 3);
  EXPECT_THAT(groups_of(Matrix(0, 8)), ::testing::IsEmpty());
  EXPECT_EQ(groups_of(two.select(Rows{0})), (std::vector<Rows>{{0}}));
  EXPECT_EQ(groups_of(two.select(Rows{0, 0, 0}), 3), (std::vector<Rows>{{0, 1, 2}}));
  EXPECT_EQ(groups_of(two.select(Rows{0, 1, 0, 1, 0}), 4), (std::vector<Rows>{{0, 2, 4}, {1, 3}}));
}

}  // namespace
}  // namespace quadrat::sorting
