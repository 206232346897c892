#include "records/sidecars.h"

#include "base/testing.h"

namespace quadrat {
namespace {

TEST(Sidecars, AreFoundInAFixedOrderAndKnownByTheirNames) {
  const ScratchFolder folder;
  std::vector<std::filesystem::path> expected;
  for (const char* name :
       {"a.tif.aux.xml", "a.tif.msk", "a.TFW", "a.wld", "a.prj", "a.RPB", "a_rpc.txt"}) {
    expected.push_back(folder.write(name, ""));
    EXPECT_TRUE(may_be_sidecar(name)) << name;
  }
  for (const char* name : {"a.tif", "a.txt", "a.xml"}) {
    folder.write(name, "");
    EXPECT_FALSE(may_be_sidecar(name)) << name;
  }
  EXPECT_EQ(sidecars_of(folder / "a.tif"), expected);
  EXPECT_EQ(find_sidecar(folder / "a.png", Sidecar::world), folder / "a.wld");
  EXPECT_EQ(find_sidecar(folder / "a.png", Sidecar::mask), std::nullopt);
}

}  // namespace
}  // namespace quadrat
