#include "base/testing.h"
#include "quadrat/indexing/check.h"
#include "quadrat/indexing/forget.h"
#include "quadrat/indexing/index.h"
#include "quadrat/indexing/merge.h"
#include "storage/catalog/files.h"

namespace quadrat {
namespace {

class Upkeeping : public testing::Test {
 protected:
  void SetUp() override {
    for (int i = 0; i < 12; ++i) {
      folder_.write(fmt::format("home/{}{}.pgm", i < 2 ? "inner/" : "", i),
                    "P5 64 64 255\n" + std::string(64 * 64, static_cast<char>('a' + i)));
    }
    index(collection_, {.paths = {folder_ / "home", folder_ / "home/inner"}, .tiles = true});
  }

  static catalog::FileCounts counts(Collection& collection) {
    return catalog::count_files(collection.read().database());
  }

  ScratchFolder folder_;
  Collection collection_{folder_ / "collection"};
};

TEST_F(Upkeeping, ARefusedLossChangesNothing) {
  const Monitor refusing{.on_loss = [](const std::string& loss) { throw Error("{}", loss); }};
  EXPECT_THAT([&] { forget(collection_, {folder_ / "home"}, refusing); },
              fails_with("12 of the collection's 12 files, with the root"));
  EXPECT_EQ(counts(collection_).files, 12);
  EXPECT_EQ(forget(collection_, {folder_ / "home/5.pgm"}, refusing).files, 1);
}

TEST_F(Upkeeping, DroppingARootSparesTheRootInside) {
  EXPECT_EQ(drop_roots(collection_, {folder_ / "home"}).files, 10);
  EXPECT_THAT(catalog::read_roots(collection_.read().database()),
              testing::ElementsAre(folder_ / "home/inner"));
  EXPECT_EQ(counts(collection_).tiles, 2);
}

TEST_F(Upkeeping, AMergeBringsEveryAnalysisOnce) {
  Collection merged(folder_ / "merged");
  EXPECT_EQ(merge(merged, {collection_.folder()}).added, 12);
  EXPECT_EQ(merge(merged, {collection_.folder()}).unchanged, 12);
  EXPECT_EQ(counts(merged).tiles, 12);
  EXPECT_EQ(index(merged, {}).unchanged, 12);
  EXPECT_THAT(check(merged).problems, testing::IsEmpty());
}

}  // namespace
}  // namespace quadrat
