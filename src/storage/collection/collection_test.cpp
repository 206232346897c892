#include "quadrat/collection/collection.h"

#include "base/files.h"
#include "base/testing.h"
#include "storage/catalog/settings.h"
#include "storage/collection/outputs.h"

namespace quadrat {
namespace {

TEST(Collection, AReaderKeepsItsMomentAndAnUncommittedWriteIsLost) {
  const ScratchFolder folder;
  Collection collection(folder / "c");
  EXPECT_FALSE(collection.exists());
  catalog::write_settings(collection.write().database(), {.excludes = {"lost"}});
  const Session before = collection.read();
  EXPECT_THAT(catalog::read_settings(before.database()).excludes, testing::IsEmpty());

  Session writing = collection.write();
  catalog::write_settings(writing.database(), {.excludes = {"kept"}});
  writing.commit();
  EXPECT_THAT(catalog::read_settings(before.database()).excludes, testing::IsEmpty());
  EXPECT_THAT(collection.settings().excludes, testing::ElementsAre("kept"));
}

TEST(Collection, ALockKeepsASecondHolderWaiting) {
  const ScratchFolder folder;
  Collection collection(folder / "c");
  const Monitor impatient{.should_stop = [] { return true; }};
  {
    const Lock held = collection.lock("files", "the first", {});
    EXPECT_THROW(collection.lock("files", "the first", impatient), Cancelled);
  }
  EXPECT_NO_THROW(collection.lock("files", "the first", impatient));
}

TEST(Outputs, OnlyItsOwnUnchangedOutputIsReplaced) {
  const ScratchFolder folder;
  Collection collection(folder / "c");
  write_output(collection, folder / "sheet.jpg", "first");
  write_output(collection, folder / "sheet.jpg", "second");
  EXPECT_THAT(read_file(folder / "sheet.jpg", 10), testing::SizeIs(6));
  folder.write("sheet.jpg", "a photo");
  EXPECT_THAT([&] { write_output(collection, folder / "sheet.jpg", "third"); },
              fails_with("did not write it"));
}

}  // namespace
}  // namespace quadrat
