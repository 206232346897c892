#include "base/testing.h"
#include "operations/analysis/progress.h"
#include "operations/pipeline/queue.h"
#include "operations/pipeline/roots.h"
#include "quadrat/indexing/index.h"
#include "storage/catalog/files.h"

namespace quadrat {
namespace {

std::string striped_picture(int period) {
  std::string picture = "P5 128 64 255\n";
  for (int i = 0; i < 128 * 64; ++i) picture += i / period % 2 == 0 ? ' ' : 'z';
  return picture;
}

TEST(Queue, WritesOfATaskKeepTheirOrderHoweverLargeTheyAre) {
  const ScratchFolder folder;
  Collection collection(folder / "c", 3);
  const std::vector<Task> tasks(5);
  std::vector<std::vector<int>> written(tasks.size());
  work_through(collection, "", tasks, {}, [&](std::size_t task, const Bench& bench) {
    for (int part = 0; part < 3; ++part) {
      bench.post(20 << 20, [&, task, part](catalog::Database&) { written[task].push_back(part); });
    }
  });
  EXPECT_THAT(written, testing::Each(testing::ElementsAre(0, 1, 2)));
}

TEST(Queue, WhatWasPostedBeforeAnInterruptionIsCommitted) {
  const ScratchFolder folder;
  Collection collection(folder / "c", 1);
  std::atomic<bool> has_posted = false;
  const auto work = [&](std::size_t, const Bench& bench) {
    bench.post(0, [](catalog::Database& database) { catalog::add_root(database, "/kept", true); });
    has_posted = true;
    for (;;) bench.monitor.check();
  };
  const Monitor monitor{.should_stop = [&] { return has_posted.load(); }};
  EXPECT_THROW(work_through(collection, "", std::vector<Task>(2), monitor, work), Cancelled);
  EXPECT_THAT(catalog::read_roots(collection.read().database()), testing::ElementsAre("/kept"));
}

TEST(Roots, TheNearestFolderAboveEndsAtASlash) {
  const Paths folders{"/a", "/a/b"};
  EXPECT_EQ(nearest_above("/a/b/c", folders), "/a/b");
  EXPECT_EQ(nearest_above("/a/bc", folders), "/a");
  EXPECT_FALSE(is_within_any("/ab", folders));
}

TEST(Index, CopiesShareTheirAnalyses) {
  const ScratchFolder folder;
  folder.write("in/a.pgm", striped_picture(2));
  folder.write("in/copy.pgm", striped_picture(2));
  folder.write("in/b.pgm", striped_picture(8));
  Collection collection(folder / "c");
  EXPECT_EQ(index(collection, {.paths = {folder / "in"}}).added, 3);
  EXPECT_EQ(index(collection, {.tiles = true}).updated, 3);
  const Session session = collection.read();
  const auto files = catalog::files_under(session.database(), "/");
  EXPECT_EQ(files[0].content, files[2].content);
  EXPECT_EQ(catalog::count_files(session.database()).tiles, 6);
  EXPECT_THAT(read_progress(session.database()).analyses.back(),
              testing::FieldsAre("tiles", 3, 0, 3));
}

}  // namespace
}  // namespace quadrat
