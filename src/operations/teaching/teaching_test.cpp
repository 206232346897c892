#include "base/testing.h"
#include "methods/labelling/classes.h"
#include "operations/teaching/mark_tiles.h"
#include "quadrat/semantic/marks.h"

namespace quadrat::semantic {
namespace {

using testing::ElementsAre;

class Teach : public testing::Test {
 protected:
  // A mark on a file that is not there, with one made-up tile.
  catalog::MarkId plant(const std::string& name, const std::string& band_settings = "") {
    const Extractor extractor = kind_.extractors.front();
    const catalog::MarkTiles tiles{
        extractor.id, band_settings, {128, 64}, {1}, std::vector<float>(extractor.dim(), 0.5F)};
    Session session = collection_.write();
    const ClassId id = catalog::adopt_class(session.database(), name).id;
    const Address item{.path = "/gone/" + name, .region = Region{64, 0, 64, 64}};
    const auto mark = catalog::add_class_mark(session.database(), {0, id, name, item}, {&tiles, 1});
    session.commit();
    return mark;
  }

  std::vector<std::pair<std::string, int>> codes() {
    std::vector<std::pair<std::string, int>> all;
    for (const ClassEntry& each : list_classes(collection_)) all.emplace_back(each.name, each.code);
    return all;
  }

  ScratchFolder folder_;
  Collection collection_{folder_ / "collection", 1};
  labelling::TileKind kind_ = tile_kind_for(collection_, {});
};

TEST_F(Teach, ACodeIsNeverGivenToAnotherClass) {
  for (const char* name : {"a", "b", "7"}) define_class(collection_, name, {});
  delete_class(collection_, "A");
  rename_class(collection_, "b", "c");
  define_class(collection_, "d", {});
  define_class(collection_, "a", {});
  using testing::Pair;
  EXPECT_THAT(codes(), ElementsAre(Pair("a", 1), Pair("c", 2), Pair("7", 7), Pair("d", 3)));
}

TEST_F(Teach, ARefusedDeletionChangesNothing) {
  plant("water");
  const Monitor refusing{.on_loss = [](const std::string& loss) { throw UsageError("{}", loss); }};
  EXPECT_THAT([&] { delete_class(collection_, "water", refusing); }, fails_with("its 1 mark"));
  EXPECT_EQ(read_teaching(collection_).marks.size(), 1);
}

TEST_F(Teach, AFailedEditUndoesThoseBeforeIt) {
  plant("water");
  const ClassEdits edits{.deleted = "water", .defined = {{"road"}}, .renamed = {{"none", "lake"}}};
  EXPECT_THAT([&] { edit_classes(collection_, edits); }, fails_with("none"));
  EXPECT_THAT(codes(), ElementsAre(testing::Pair("water", 1)));
  EXPECT_EQ(read_teaching(collection_).marks.size(), 1);
}

TEST_F(Teach, ADeletionIsUndoneEvenIfTheClassWasAddedAgain) {
  plant("water");
  delete_class(collection_, "water");
  define_class(collection_, "Water", {});
  EXPECT_TRUE(read_teaching(collection_).marks.empty());
  undelete_class(collection_, "water");
  EXPECT_EQ(list_classes(collection_).at(0).marks, 1);
  EXPECT_THAT([&] { undelete_class(collection_, "water"); }, fails_with("has been deleted"));
}

TEST_F(Teach, TilesOfAMeasurementServeOnlyTheRangeThatTheyWereReadWith) {
  const auto photo = plant("photo");
  const auto measured = plant("measured", band_settings({}));
  const Session session = collection_.read();
  EXPECT_TRUE(MarkReader(collection_, kind_).kept(session.database(), measured));
  kind_.range = {0, 100};
  EXPECT_FALSE(MarkReader(collection_, kind_).kept(session.database(), measured));
  EXPECT_TRUE(MarkReader(collection_, kind_).kept(session.database(), photo));
}

TEST(Cells, AMarkTeachesThoseThatItMostlyCoversAndKeepsABoundedSample) {
  const TileGrid grid({6400, 6400}, 64);
  EXPECT_THAT(cells_of({.region = Region{30, 0, 130, 64}}, grid), ElementsAre(0, 1));
  EXPECT_THAT(cells_of({.region = Region{70, 70, 4, 4}}, grid), ElementsAre(101));
  EXPECT_EQ(labelling::cells_to_keep({}, grid).size(), labelling::kMostCellsKept);
}

}  // namespace
}  // namespace quadrat::semantic
