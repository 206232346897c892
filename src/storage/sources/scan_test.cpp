#include "storage/sources/scan.h"

#include "base/testing.h"
#include "storage/sources/identity.h"

namespace quadrat {
namespace {

std::vector<std::string> names_in(const Scan& scan) {
  std::vector<std::string> names;
  names.reserve(scan.files.size());
  for (const FoundFile& file : scan.files)
    names.push_back(std::filesystem::path(file.path).filename());
  return names;
}

TEST(Scan, PassesOverClutterAndExclusions) {
  const ScratchFolder folder;
  for (const char* name : {"a.JPG", "._a.jpg", "a.xmp", "b", "Raw/c.jpg", ".cache/d.jpg"}) {
    folder.write(name, "x");
  }
  const Scan scan = scan_roots({folder.path()}, {.excludes = {"raw", "*.png"}}, {});
  EXPECT_THAT(names_in(scan), testing::ElementsAre("a.JPG", "b"));
  EXPECT_FALSE(scan.files[1].expected);
  EXPECT_THAT(scan.used_excludes, testing::ElementsAre("raw"));
}

TEST(Scan, EachFileIsInOneShardWithItsRaw) {
  for (int number = 0; number < 50; ++number) {
    int shards = 0;
    for (int i = 1; i <= 4; ++i) {
      const bool holds = is_in_shard(fmt::format("/p/{}.jpg", number), {i, 4});
      EXPECT_EQ(holds, is_in_shard(fmt::format("/p/{}.cr2", number), {i, 4}));
      shards += holds;
    }
    EXPECT_EQ(shards, 1);
  }
}

TEST(Identity, AWorldFileIsPartOfItsPicture) {
  const ScratchFolder folder;
  const auto picture = folder.write("a.png", "pixels");
  const catalog::Stamp stamp = stamp_of(picture);
  const std::string hash = identity_hash(picture);
  EXPECT_TRUE(stamp.still_holds(stamp_of(picture)));
  folder.write("a.pgw", "1");
  EXPECT_FALSE(stamp.still_holds(stamp_of(picture)));
  EXPECT_THAT(identity_hash(picture), testing::StartsWith(hash + "+"));
}

}  // namespace
}  // namespace quadrat
