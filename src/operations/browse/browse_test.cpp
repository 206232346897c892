#include "operations/browse/folders.h"
#include "operations/browse/preview.h"
#include "quadrat/search/listing.h"
#include "storage/index/testing.h"

namespace quadrat {
namespace {

using testing::ElementsAre;
using testing::Pair;

class BrowseTest : public testing::Test {
 protected:
  std::vector<std::int64_t> dates(const ListOptions& options) {
    std::vector<std::int64_t> found;
    for (const auto& entry : list_files(collection, options).entries)
      found.push_back(entry.file.date);
    return found;
  }

  ScratchFolder folder;
  Collection collection{folder / "collection"};
  std::vector<PlantedFile> files = random_files(7, 1);
};

TEST_F(BrowseTest, PagesFollowTheOrderTheFilterAndLaterChanges) {
  plant(collection, std::span(files).first(6));
  EXPECT_THAT(dates({.offset = 1, .limit = 2}), ElementsAre(4, 3));
  EXPECT_THAT(dates({.order = Order::path}), ElementsAre(0, 2, 4, 1, 3, 5));
  const ListOptions even{.filter = {.after = 1, .name = "EVEN"}, .order = Order::oldest};
  EXPECT_THAT(dates(even), ElementsAre(2, 4));
  plant(collection, std::span(files).last(1));
  EXPECT_THAT(dates(even), ElementsAre(2, 4, 6));
  EXPECT_EQ(list_files(collection, {.limit = 1}).total, 7U);
}

TEST_F(BrowseTest, FoldersAreCountedBelowWhatAllFilesShare) {
  plant(collection, files);
  const Folders top = list_folders(collection, {});
  EXPECT_EQ(top.parent, "/planted");
  EXPECT_THAT(top.files_in, ElementsAre(Pair("/planted/even", 4), Pair("/planted/odd", 3)));
  EXPECT_THAT(list_folders(collection, "/").files_in, ElementsAre(Pair("/planted", 7)));
}

TEST_F(BrowseTest, AFileIsOfflineOnlyIfItsWholeRootIs) {
  files.resize(3);
  files[0].path = folder.write("disk/a.jpg", "a");
  files[1].path = folder / "disk/b.jpg";
  files[2].path = folder / "unplugged/c.jpg";
  plant(collection, files);
  Session session = collection.write();
  for (const char* root : {"disk", "unplugged"})
    catalog::add_root(session.database(), folder / root, true);
  session.commit();
  std::vector<Presence> found;
  for (const auto& entry : list_files(collection, {.order = Order::path}).entries) {
    found.push_back(entry.file.presence);
  }
  EXPECT_THAT(found, ElementsAre(Presence::here, Presence::gone, Presence::offline));
}

TEST_F(BrowseTest, AKeyFrameStandsInForAMomentOfAnOfflineVideo) {
  files[0].rows.resize(3, files[1].rows[0]);
  plant(collection, files);
  EXPECT_THAT(preview(collection, {files[0].path, 1}), ElementsAre(1));
  EXPECT_THAT(preview(collection, {files[0].path, 2.5}), ElementsAre(2));
}

}  // namespace
}  // namespace quadrat
