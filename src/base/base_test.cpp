#include <random>

#include "base/dates.h"
#include "base/files.h"
#include "base/hash.h"
#include "base/testing.h"
#include "base/text.h"
#include "quadrat/base/address.h"

namespace quadrat {
namespace {

TEST(Address, ReadsMediaFragments) {
  EXPECT_EQ(parse_address("/a/clip.mp4#t=12.5&xywh=0,8,64,32"),
            (Address{"/a/clip.mp4", 12.5, {}, Region{0, 8, 64, 32}}));
  EXPECT_EQ(parse_address("/a/clip.mp4#t=npt:1:30,1:00:00"), (Address{"/a/clip.mp4", 90, 3600}));
  EXPECT_EQ(parse_address("/a/clip.mp4#t=,20"), (Address{"/a/clip.mp4", 0, 20}));
  EXPECT_EQ(parse_address("/a/take #2.jpg"), Address{"/a/take #2.jpg"});
}

TEST(Address, NamesTheFaultInAFragment) {
  EXPECT_THAT([] { parse_address("a.mp4#t=soon"); }, fails_with("a.mp4#t=soon: 'soon' is not"));
  EXPECT_THAT([] { parse_address("a.mp4#t=9,3"); }, fails_with("ends before it starts"));
  EXPECT_THAT([] { parse_address("a.tif#xywh=0,0,64"); }, fails_with("left, top, width"));
  EXPECT_THAT([] { parse_address("a.tif#xywh=0,0,1e99,1"); }, fails_with("left, top, width"));
  EXPECT_THAT([] { parse_address("a.tif#page=0"); }, fails_with("the first page is 1"));
}

TEST(Address, AFileWithAHashInItsNameWins) {
  const ScratchFolder folder;
  const auto path = folder.write("clip.mp4#t=5", "");
  EXPECT_EQ(parse_address(path.string()), Address{path});
}

TEST(Address, AnyNameSurvivesPrinting) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string name = "/x";
    for (int i = 0; i < 6; ++i) {
      name += static_cast<char>(trial % 2 == 0 ? random() % 255 + 1 : "%#A0 \n"[random() % 6]);
    }
    if (name.find('/', 1) != std::string::npos) continue;
    Address address{name};
    if (trial % 3 == 0) address.time = static_cast<double>(random() % 100000) / 1000;
    if (trial % 7 == 0) address.page = trial + 1;
    if (trial % 5 == 0) address.region = Region{1, 2, 3, 4};
    EXPECT_TRUE(is_printable(to_string(address)));
    EXPECT_EQ(parse_address(to_string(address)), address);
  }
}

TEST(Dates, ReadsTheSpellingsThatPeopleUse) {
  constexpr std::int64_t kFirstOfMay = 1714521600;
  for (const char* text : {"2024-05-01", "2024/5/1", "2024.05.01", "2024-05", "20240501",
                           "1 May 2024", "may 1, 2024", "May 2024"}) {
    EXPECT_EQ(parse_date(text), kFirstOfMay) << text;
  }
  EXPECT_EQ(parse_date("2024:05:01 12:30:05"), kFirstOfMay + 45005);
  EXPECT_EQ(parse_date("2024-05-01T12:30:05Z"), kFirstOfMay + 45005);
  EXPECT_EQ(format_date(*parse_date("2024")), "2024-01-01T00:00:00");
  EXPECT_EQ(format_date(*parse_date("2024-05-01T12:30")), "2024-05-01T12:30:00");
}

TEST(Dates, RefusesWhatIsAmbiguousOrImpossible) {
  for (const char* text : {"01/02/2024", "01/02/03", "2024-02-30", "0000:00:00 00:00:00", ""}) {
    EXPECT_EQ(parse_date(text), std::nullopt) << text;
  }
}

TEST(Text, ASpreadsheetSeesTextAsText) {
  EXPECT_EQ(csv_text("road"), "road");
  EXPECT_EQ(csv_text("=SUM(A1)"), "'=SUM(A1)");
  EXPECT_EQ(csv_text("a,\"b\""), "\"a,\"\"b\"\"\"");
}

TEST(AtomicFile, AppearsOnlyWhenCommitted) {
  const ScratchFolder folder;
  const auto path = folder.write("out.txt", "old");
  const std::string text = "new";
  AtomicFile(path).write(std::as_bytes(std::span(text)));
  EXPECT_EQ(read_file(path, 10), (Bytes{'o', 'l', 'd'}));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);

  AtomicFile file(path);
  file.write(std::as_bytes(std::span(text)));
  file.commit();
  EXPECT_EQ(read_file(path, 10), (Bytes{'n', 'e', 'w'}));
}

TEST(Hash, MatchesThePublishedValueForNoInput) {
  const ScratchFolder folder;
  EXPECT_EQ(content_hash(folder.write("empty", "")), "99aa06d3014798d86001c324468d497f");
}

}  // namespace
}  // namespace quadrat
