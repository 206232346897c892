#include <turbojpeg.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>
#include <ranges>

#include "base/testing.h"
#include "worker/media/decoders.h"
#include "worker/media/gdal.h"
#include "worker/media/georeference.h"
#include "worker/media/pixels.h"
#include "worker/media/reduction.h"
#include "worker/media/tone_curve.h"

namespace quadrat::media {
namespace {

// Slow waves under grey noise of the given strength.
Image waves(Size size, int noise) {
  std::mt19937 random(size.width);
  Image image{size};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int grain = static_cast<int>(random() % (2 * noise + 1)) - noise;
      for (int c = 0; c < 3; ++c) {
        const double wave = 128 + 60 * std::sin(x / 90.0 + c) * std::cos(y / 70.0);
        image.rgb.push_back(std::clamp(static_cast<int>(wave) + grain, 0, 255));
      }
    }
  }
  return image;
}

int largest_difference(const Image& a, const Image& b) {
  EXPECT_EQ(a.size, b.size);
  return std::transform_reduce(
      a.rgb.begin(), a.rgb.end(), b.rgb.begin(), 0, [](int x, int y) { return std::max(x, y); },
      [](int x, int y) { return std::abs(x - y); });
}

using Turbo = std::unique_ptr<void, decltype(&tj3Destroy)>;

Bytes compress(const Image& image, std::initializer_list<std::pair<TJPARAM, int>> parameters) {
  const Turbo turbo(tj3Init(TJINIT_COMPRESS), tj3Destroy);
  for (const auto& [name, value] : parameters) tj3Set(turbo.get(), name, value);
  std::uint8_t* data = nullptr;
  std::size_t length = 0;
  tj3Compress8(turbo.get(), image.rgb.data(), image.size.width, 0, image.size.height, TJPF_RGB,
               &data, &length);
  const std::unique_ptr<void, decltype(&tj3Free)> owner(data, tj3Free);
  return {data, data + length};
}

constexpr Size kOdd{333, 251};
constexpr Size kEighth{42, 32};

Image eighth_by_libjpeg(const Bytes& jpeg) {
  const Turbo turbo(tj3Init(TJINIT_DECOMPRESS), tj3Destroy);
  tj3SetScalingFactor(turbo.get(), {1, 8});
  Image image = blank_image(kEighth);
  tj3Decompress8(turbo.get(), jpeg.data(), jpeg.size(), image.rgb.data(), 0, TJPF_RGB);
  return image;
}

Image eighth(const Bytes& jpeg) {
  const auto source = open_embedded_jpeg(jpeg, 1);
  return source->read(source->whole(), kEighth);
}

TEST(Jpeg, BlockMeansAreThoseOfLibjpeg) {
  // At quality 100 noise fills the blocks, which then have no end code.
  for (const auto& [quality, noise] : {std::pair{30, 0}, {90, 10}, {100, 60}}) {
    const Image image = waves(kOdd, noise);
    for (const int sampling : {TJSAMP_444, TJSAMP_GRAY, TJSAMP_422, TJSAMP_440, TJSAMP_420}) {
      for (const auto option : {TJPARAM_FASTDCT, TJPARAM_OPTIMIZE, TJPARAM_RESTARTROWS,
                                TJPARAM_RESTARTBLOCKS, TJPARAM_PROGRESSIVE, TJPARAM_ARITHMETIC}) {
        const Bytes jpeg =
            compress(image, {{TJPARAM_QUALITY, quality}, {TJPARAM_SUBSAMP, sampling}, {option, 1}});
        // libjpeg reads halved colour more finely, and a progressive file's last bit.
        const bool is_halved = sampling != TJSAMP_444 && sampling != TJSAMP_GRAY;
        const int tolerance = (is_halved ? 12 : 0) + (option == TJPARAM_PROGRESSIVE ? 12 : 0);
        EXPECT_LE(largest_difference(eighth(jpeg), eighth_by_libjpeg(jpeg)), tolerance)
            << quality << ' ' << sampling << ' ' << option;
      }
    }
  }
}

TEST(Jpeg, EveryTruncationIsRefused) {
  for (const auto option : {TJPARAM_OPTIMIZE, TJPARAM_RESTARTROWS, TJPARAM_PROGRESSIVE}) {
    const Bytes jpeg = compress(
        waves(kOdd, 5), {{TJPARAM_QUALITY, 60}, {TJPARAM_SUBSAMP, TJSAMP_420}, {option, 1}});
    for (std::size_t length = 3; length < jpeg.size() - 4; length += 37) {
      EXPECT_THAT([&] { eighth({jpeg.begin(), jpeg.begin() + length}); }, fails_with("truncated"))
          << length;
    }
  }
}

TEST(Jpeg, AFileFilledUpWithZerosIsRefused) {
  Bytes jpeg = encode_jpeg(waves(kOdd, 60), 100);
  std::fill(jpeg.begin() + jpeg.size() / 2, jpeg.end(), 0);
  EXPECT_THAT([&] { eighth(jpeg); }, fails_with("truncated"));
}

TEST(Jpeg, AlteredBytesGiveAPictureOrAnError) {
  const Bytes sound =
      compress(waves(kOdd, 20),
               {{TJPARAM_QUALITY, 90}, {TJPARAM_SUBSAMP, TJSAMP_420}, {TJPARAM_RESTARTROWS, 4}});
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 400; ++round) {
    Bytes jpeg = sound;
    // The tables lie between the picture's size and its data.
    jpeg[170 + random() % (round % 2 == 0 ? 460 : jpeg.size() - 170)] = random();
    try {
      EXPECT_EQ(eighth(jpeg).rgb.size(), 3 * kEighth.area());
    } catch (const Error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST(Jpeg, AWindowEqualsThatPartOfTheWholeInEveryOrientation) {
  const Bytes jpeg = encode_jpeg(waves(kOdd, 30), 80);
  std::mt19937 random(2);
  for (int orientation = 1; orientation <= 8; ++orientation) {
    const auto source = open_embedded_jpeg(jpeg, orientation);
    const Image whole = source->read(source->whole(), source->info().size);
    for (int round = 0; round < 10; ++round) {
      const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
      const Region region{below(180), below(180), 1 + below(70), 1 + below(70)};
      const auto fresh = open_embedded_jpeg(jpeg, orientation);
      // A source that has served parts before keeps its pixels; a new one decodes the part alone.
      for (PixelSource* each : {source.get(), fresh.get()}) {
        EXPECT_EQ(largest_difference(each->read(region, region.size()), crop(whole, region)), 0);
      }
    }
  }
}

TEST(Resize, FollowsASmoothPictureAtAnyScale) {
  const Image large = waves({600, 480}, 0);
  EXPECT_LE(largest_difference(resize(resize(large, {131, 97}), large.size), large), 3);
  EXPECT_EQ(resize(blank_image({1, 1}), {5, 3}).rgb, blank_image({5, 3}).rgb);
}

TEST(Resize, AveragesDetailThatItCannotKeep) {
  Image stripes = blank_image({300, 300});
  for (std::size_t i = 0; i < stripes.rgb.size(); ++i) stripes.rgb[i] = i / 3 % 2 * 200;
  EXPECT_THAT(resize(stripes, {23, 23}).rgb,
              testing::Each(testing::AllOf(testing::Ge(95), testing::Le(105))));
}

TEST(Resize, GapsDoNotBleed) {
  Image image = blank_image({100, 100});
  for (std::size_t i = 0; i < image.size.area(); ++i) {
    image.valid.push_back(i % 100 < 47 ? 255 : 0);
    if (image.valid[i] != 0) std::fill_n(&image.rgb[3 * i], 3, 40);
  }
  const Image small = resize(image, {10, 10});
  for (std::size_t i = 0; i < small.size.area(); ++i) {
    EXPECT_EQ(small.valid[i] != 0, i % 10 < 5);
    EXPECT_NEAR(small.rgb[3 * i], i % 10 < 5 ? 40 : kBackground, 1);
  }
}

TEST(Windows, CoverARegionOnceAndWithinTheBudget) {
  const Region region{70, 30, 900, 500};
  for (const Size block : {Size{64, 64}, {1000, 1}, {1, 600}}) {
    std::vector<int> visits(1000 * 600);
    for (const Region& window : cut_into_windows(region, block, 20'000)) {
      EXPECT_LE(window.size().area(), 20'000U);
      for (int i = 0; i < window.width * window.height; ++i) {
        ++visits[(window.y + i / window.width) * 1000 + window.x + i % window.width];
      }
    }
    EXPECT_EQ(std::ranges::count(visits, 1), region.width * region.height);
    EXPECT_EQ(std::ranges::max(visits), 1);
  }
}

TEST(Reduction, IsTheSameFromPartsOfAnyShape) {
  Image image = waves({301, 203}, 30);
  image.valid.assign(image.size.area(), 255);
  std::fill_n(&image.valid[9000], 2000, 0);
  settle_mask(image);
  const Region whole{0, 0, 301, 203};
  Reduction at_once(whole, {301, 1}, 4);
  at_once.add(whole, image);
  Reduction in_parts(whole, {301, 1}, 4);
  const std::vector<Region> parts = cut_into_windows(whole, {50, 70}, 0);
  for (const Region& part : std::views::reverse(parts)) {
    in_parts.add(part, crop(image, part));
  }
  const Image expected = at_once.take();
  const Image found = in_parts.take();
  EXPECT_EQ(found.rgb, expected.rgb);
  EXPECT_EQ(found.valid, expected.valid);
}

TEST(ToneCurve, GivesEveryCommonKindOfDataSomeGreys) {
  struct Kind {
    Convention convention;
    float low, high;
  };
  using enum Convention;
  for (const auto [convention, low, high] : {Kind{reflectance, 0.02, 0.4},
                                             {counts, 200, 4000},
                                             {colour_integers, 200, 4000},
                                             {colour_integers, 7500, 16000},
                                             {grey_floats, 0.02, 0.4},
                                             {grey_floats, 275, 315},
                                             {grey_floats, 5, 2000},
                                             {grey_floats, -25, 0},
                                             {grey_integers, 5, 2000},
                                             {grey_integers, 27500, 31500},
                                             {fractions, 0.02, 0.4},
                                             {quantities, 275, 315},
                                             {quantities, 5, 2000},
                                             {quantities, -25, 0}}) {
    const ToneCurve curve = ToneCurve::standard(convention);
    EXPECT_GE(curve(high) - curve(low), 20) << low;
    EXPECT_GT(curve(low), 10);
    EXPECT_LT(curve(high), 240);
  }
}

TEST(Footprint, ReachesAPoleThatItSurrounds) {
  const std::string polar =
      R"(PROJCS["polar",GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],
      PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Polar_Stereographic"],
      PARAMETER["latitude_of_origin",90],UNIT["metre",1]])";
  const auto footprint =
      footprint_of({{-430'000, 1000, 0, 510'000, 0, -1000}, polar}, {1000, 1000});
  ASSERT_TRUE(footprint);
  EXPECT_EQ(footprint->bounds, (Bounds{-180, footprint->bounds.south, 180, 90}));
  EXPECT_NEAR(footprint->bounds.south, 90 - std::hypot(570, 510) / 111.7, 0.02);
  EXPECT_NEAR(footprint->ground_size, 1000, 10);
}

TEST(Gdal, HasNoNetworkFileSystemsAndNoDriverThatFollowsLinks) {
  start_gdal();
  for (const char* name : {"/vsicurl/x", "/vsicurl?x", "/vsis3/x", "/vsigs/x", "/vsiaz/x"}) {
    EXPECT_TRUE(VSIIsLocal(name)) << name;
  }
  for (const char* driver : {"VRT", "GTI", "HTTP", "WMS"})
    EXPECT_EQ(GDALGetDriverByName(driver), nullptr);
  EXPECT_NE(GDALGetDriverByName("JP2OpenJPEG"), nullptr);
}

}  // namespace
}  // namespace quadrat::media
