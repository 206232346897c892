#include "base/testing.h"
#include "protocol/requests/annotations.h"
#include "protocol/requests/drawings.h"
#include "protocol/requests/models.h"
#include "protocol/requests/pictures.h"

namespace quadrat::requests {
namespace {

// As it comes out at the other end of a worker's channel.
template <class T>
T sent(const T& value) {
  return Json::from_cbor(Json::to_cbor(Json(value))).template get<T>();
}

TEST(Requests, AnItemArrivesExactlyWhateverItsName) {
  const Address item{.path = "/caf\xE9 #1\n.mp4", .time = 0.1 + 0.2, .region = Region{1, 2, 3, 4}};
  const Render render = sent(Render{.item = item, .within = Size{30, 20}, .as_png = true});
  EXPECT_EQ(render.item, item);
  EXPECT_EQ(render.within, (Size{30, 20}));
  EXPECT_TRUE(render.as_png);
  EXPECT_FALSE(sent(Render{.item = item}).within.has_value());
}

TEST(Requests, BytesArriveWholeAndTakeOneByteEach) {
  const SheetCell cell{.caption = "a", .thumbnail = Bytes(1000, 255), .mark = CellMark::unlike};
  const DrawSheet sheet = sent(DrawSheet{.cells = {cell, {}}, .out = "/sheet.jpg"});
  ASSERT_EQ(sheet.cells.size(), 2U);
  EXPECT_EQ(sheet.cells[0].thumbnail, cell.thumbnail);
  EXPECT_EQ(sheet.cells[0].mark, CellMark::unlike);
  EXPECT_TRUE(sheet.cells[1].thumbnail.empty());
  EXPECT_EQ(sheet.out, "/sheet.jpg");
  EXPECT_LT(Json::to_cbor(Json(cell)).size(), 1100U);
}

TEST(Requests, TablesAndListsKeepTheirEntries) {
  const MaskKey key{.by_number = {{-1, 0}, {7, 1}}, .by_colour = {{0xFFFFFF, 2}}};
  EXPECT_EQ(sent(key).by_number, key.by_number);
  EXPECT_EQ(sent(key).by_colour, key.by_colour);
  EXPECT_THAT(sent(EmbedText{"model", {"港", ""}}).phrases, testing::ElementsAre("港", ""));
}

}  // namespace
}  // namespace quadrat::requests
