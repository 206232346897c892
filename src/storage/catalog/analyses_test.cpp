#include "storage/catalog/analyses.h"

#include <random>

#include "base/testing.h"
#include "storage/catalog/files.h"
#include "storage/catalog/schema.h"

namespace quadrat::catalog {
namespace {

using State = Analysis::State;

class Analyses : public testing::Test {
 protected:
  ContentId add_content(const std::string& hash) {
    const ContentId id = write_content(*database_, hash, {.size = {64, 64}});
    write_frames(*database_, id, std::vector{Frame{.thumbnail = {1}}});
    return id;
  }

  ScratchFolder folder_;
  std::unique_ptr<Database> database_ = open(folder_.write("catalog.sqlite", ""));
  Transaction transaction_{*database_, Transaction::Mode::write};
};

TEST_F(Analyses, ReplacingOneLeavesTheOthers) {
  const ContentId id = add_content("a");
  replace_analysis(*database_, id, {"look", "look/1"});
  replace_analysis(*database_, id, {"model", "model/1"});
  write_vectors(*database_, id, 0, {{"look/1", {1}}, {"model/1", {2}}});
  replace_analysis(*database_, id, {"model", "model/2"});
  write_vectors(*database_, id, 0, {{"model/2", {3}}});
  EXPECT_EQ(read_frames(*database_, id)[0].vectors, (Vectors{{"look/1", {1}}, {"model/2", {3}}}));
  EXPECT_TRUE(keep_only_analyses(*database_, std::vector<std::string>{"look"}));
  EXPECT_EQ(read_frames(*database_, id)[0].vectors, (Vectors{{"look/1", {1}}}));
}

TEST_F(Analyses, TilesAreFoundInRunsThatInterleave) {
  const ContentId id = add_content("a");
  write_tile_run(*database_, id, {0, "t", {0, 1, 4, 5}, {0, 1, 4, 5}});
  write_tile_run(*database_, id, {0, "t", {2, 3, 6}, {2, 3, 6}});
  const TileRun found = read_tiles(*database_, id, 0, "t", std::vector<std::uint32_t>{3, 4, 7});
  EXPECT_THAT(found.cells, testing::ElementsAre(3, 4));
  EXPECT_THAT(found.vectors, testing::ElementsAre(3, 4));
}

TEST_F(Analyses, TheKeptCountsEqualARecountAfterAnyChanges) {
  std::mt19937 random(1);
  const Analysis wanted{"tiles", "tile/1", "these bands"};
  std::vector<ContentId> contents;
  for (const char* hash : {"a", "b", "c"}) contents.push_back(add_content(hash));
  for (int step = 0; step < 400; ++step) {
    const ContentId content = contents[random() % contents.size()];
    const std::string path = fmt::format("/{}", random() % 6);
    const Analysis analysis{wanted.name, random() % 4 > 0 ? wanted.extractor : "tile/2",
                            std::array{"", "these bands", "other bands"}[random() % 3],
                            static_cast<State>(random() % 4)};
    switch (random() % 6) {
      case 0:
        write_file(*database_, {.path = path, .content = content});
        break;
      case 1:
        write_file(*database_, {.path = path, .content = content, .companion_of = "/"});
        break;
      case 2:
        remove_file(*database_, path);
        break;
      case 3:
        replace_analysis(*database_, content, analysis);
        break;
      case 4:
        set_state(*database_, content, analysis);
        break;
      default:
        write_frames(*database_, content, {});
    }
    std::size_t done = 0;
    std::size_t any = 0;
    for (const File& file : files_under(*database_, "/")) {
      for (const Analysis& own : read_analyses(*database_, file.content)) {
        done += !file.companion_of && own.serves(wanted.extractor, wanted.bands);
        any += !file.companion_of;
      }
    }
    const AnalysisCounts counts = count_analyses(*database_, wanted);
    ASSERT_EQ(std::pair(counts.done, counts.any), std::pair(done, any)) << "step " << step;
  }
}

TEST_F(Analyses, AFailureIsWantedAgainInAnotherAttempt) {
  const ContentId id = add_content("a");
  write_file(*database_, {.path = "/a", .content = id});
  Analysis analysis{"model", "model/1", "", State::failed, "too dark", "first"};
  replace_analysis(*database_, id, analysis);
  EXPECT_THAT(files_wanting(*database_, "/", analysis), testing::IsEmpty());
  analysis.attempt = "second";
  EXPECT_THAT(files_wanting(*database_, "/", analysis), testing::SizeIs(1));
}

TEST_F(Analyses, AContentThatIsSetAsideOutlivesPruningUntilItExpires) {
  const File file{.path = "/a", .content = add_content("a")};
  write_file(*database_, file);
  set_file_aside(*database_, file, 100);
  EXPECT_FALSE(expire_set_aside(*database_, 100));
  EXPECT_FALSE(prune_contents(*database_));
  EXPECT_TRUE(expire_set_aside(*database_, 101));
  EXPECT_TRUE(prune_contents(*database_));
}

}  // namespace
}  // namespace quadrat::catalog
