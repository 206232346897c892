#include <random>

#include "base/testing.h"
#include "worker/inventory/tags.h"

namespace quadrat::inventory {
namespace {

using copies::Holdings;
using namespace std::string_literals;
using testing::ElementsAre;

using Add = void (*)(std::string_view, Holdings&);

std::vector<std::string> differences(Add add, std::string_view first, std::string_view second) {
  std::array<Holdings, 2> holdings;
  add(first, holdings[0]);
  add(second, holdings[1]);
  return copies::differences(copies::weigh(holdings[0], holdings[1]));
}

std::string segment(char marker, const std::string& data) {
  return "\xFF"s + marker + '\0' + static_cast<char>(data.size() + 2) + data;
}

std::string jpeg(const std::string& segments, const std::string& trailer = "") {
  return "\xFF\xD8" + segments + segment('\xDA', "scan") + "a\xFF\0b\xFF\xD0 c\xFF\xD9"s + trailer;
}

// One tag, an ISO speed, in either byte order.
const std::string kLittleExif = "II*\0\x08\0\0\0\x01\0\x27\x88\x03\0\x01\0\0\0\xC8\0\0\0\0\0\0\0"s;
const std::string kBigExif = "MM\0*\0\0\0\x08\0\x01\x88\x27\0\x03\0\0\0\x01\0\xC8\0\0\0\0\0\0"s;

TEST(Inventory, ExifIsTheSameInEitherByteOrder) {
  EXPECT_THAT(differences(add_exif, kLittleExif, "Exif\0\0"s + kBigExif), ElementsAre());
  EXPECT_THAT(differences(add_exif, kLittleExif, ""), ElementsAre("more metadata"));
}

TEST(Inventory, XmpIsTheSameAsAttributesOrElements) {
  const auto* attribute = R"(<rdf:Description xmp:Rating="5" xmp:ModifyDate="2020"/>)";
  const auto* element = "<rdf:Description>\n <xmp:Rating>5</xmp:Rating></rdf:Description>";
  EXPECT_THAT(differences(add_xmp, attribute, element), ElementsAre());
  EXPECT_THAT(differences(add_xmp, attribute, R"(<rdf:Description xmp:Rating="4"/>)"),
              ElementsAre("other metadata"));
  EXPECT_THAT(differences(add_xmp, "<cut short", ""), ElementsAre("more metadata"));
}

TEST(Inventory, AJpegHoldsItsCommentsAndWhatFollowsIt) {
  const auto of = [](const std::string& file) {
    return differences(add_jpeg_segments, file, jpeg(""));
  };
  EXPECT_THAT(of(jpeg(segment('\xFE', "Lavc62"), "\0\0\0\0"s)), ElementsAre());
  EXPECT_THAT(of(jpeg(segment('\xFE', "Grandmother"))), ElementsAre("more metadata"));
  EXPECT_THAT(of(jpeg(segment('\xE1', "FLIR \xFF\xD9"))), ElementsAre("has embedded data"));
  EXPECT_THAT(of(jpeg("", "a clip")), ElementsAre("has embedded data"));
}

TEST(Inventory, ADamagedJpegIsReadWithinItsBytes) {
  const std::string iptc = "Photoshop 3.0\0"s + "8BIM\x04\x04\0\0\0\0\0\x07\x1C\x02\x19\0\x02hi"s;
  const std::string whole = jpeg(segment('\xE1', "Exif\0\0"s + kBigExif) + segment('\xED', iptc));
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = whole.substr(0, 1 + random() % whole.size());
    damaged[random() % damaged.size()] = static_cast<char>(random());
    Holdings holdings;
    EXPECT_NO_THROW(add_jpeg_segments(damaged, holdings));
  }
}

}  // namespace
}  // namespace quadrat::inventory
