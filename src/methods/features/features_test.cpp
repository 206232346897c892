#include "methods/features/features.h"

#include <hwy/highway.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <random>

#include "base/parallel.h"
#include "base/testing.h"
#include "methods/features/fft.h"
#include "methods/features/gabor.h"
#include "methods/features/statistics.h"

namespace quadrat::features {
namespace {

using std::numbers::pi;

// `colour(x, y, channel)` gives each value.
template <class Colour>
Image painted(Size size, const Colour& colour) {
  Image image{size, {}, {}};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int channel = 0; channel < 3; ++channel) {
        const double value = std::clamp<double>(colour(x, y, channel), 0, 255);
        image.rgb.push_back(static_cast<std::uint8_t>(std::lround(value)));
      }
    }
  }
  return image;
}

// Random coloured waves. A seed gives the same scene at every size.
Image scene(Size size, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::array<double, 6>> waves(12);
  for (auto& wave : waves) {
    std::ranges::generate(wave, [&] { return std::normal_distribution<>()(random); });
  }
  return painted(size, [&](int x, int y, int channel) {
    double value = 120;
    for (const auto& wave : waves) {
      const double along = wave[0] * (x + 0.5) / size.width + wave[1] * (y + 0.5) / size.height;
      value += (12 + 4 * wave[3 + channel]) * std::sin(50 * along + 3 * wave[2]);
    }
    return value;
  });
}

int value_at(const Image& image, int x, int y, int channel) {
  return image.rgb[3 * (y * image.size.width + x) + channel];
}

Values tile_vector(const Image& image, Region tile) {
  Values vector(tile_extractor(kSmallestTile).dim());
  describe_tile(image, tile, vector);
  return vector;
}

Values tile_vector(const Image& image) {
  return tile_vector(image, {0, 0, image.size.width, image.size.height});
}

double distance(std::span<const float> a, std::span<const float> b) {
  double squares = 0;
  for (std::size_t i = 0; i < a.size(); ++i) squares += std::pow(a[i] - b[i], 2);
  return std::sqrt(squares);
}

double distance_in(const Extractor& extractor, const std::string& name, std::span<const float> a,
                   std::span<const float> b) {
  std::size_t first = 0;
  for (const Block& block : extractor.blocks) {
    if (block.name == name) return distance(a.subspan(first, block.size), b.subspan(first));
    first += block.size;
  }
  throw Error("no block {}", name);
}

TEST(Fft, EqualsTheDefinition) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  for (const int side : {16, 32, 64, 128}) {
    const Fft fft(side);
    ComplexPlane input(side);
    ComplexPlane output(side);
    std::vector<std::complex<double>> values(side * side);
    for (int i = 0; i < side * side; ++i) {
      values[i] =
          std::complex<double>(input.real.row(fft.slot(i / side))[i % side] = normal(random),
                               input.imag.row(fft.slot(i / side))[i % side] = normal(random));
    }
    fft.transform(input, output);
    for (int u = 0; u < side; ++u) {
      const int v = (5 * u + 3) % side;
      std::complex<double> expected;
      for (int i = 0; i < side * side; ++i) {
        const int turns = u * (i % side) + v * (i / side);
        expected += values[i] * std::polar(1.0, -2 * pi * turns / side);
      }
      EXPECT_NEAR(output.real.row(u)[v], expected.real(), 1e-3);
      EXPECT_NEAR(output.imag.row(u)[v], expected.imag(), 1e-3);
    }
  }
}

TEST(Gabor, EachFilterAnswersItsOwnWaveWhereItIs) {
  constexpr int kSide = 256;
  for (int filter = 0; filter < kFilters; ++filter) {
    const int scale = filter / kOrientations;
    const double frequency = 0.4 / std::pow(8, scale / 4.0);
    const double angle = pi * (filter % kOrientations) / kOrientations;
    Plane grey(kSide);
    std::ranges::fill(grey.values(), 100);
    for (int y = 0; y < kSide / 2; ++y) {
      for (int x = kSide / 2; x < kSide; ++x) {
        const double along = x * std::cos(angle) + y * std::sin(angle);
        grey.row(y)[x] += static_cast<float>(40 * std::sin(2 * pi * frequency * along));
      }
    }
    const GaborMagnitudes magnitudes = gabor_magnitudes(grey, {});
    const auto in_quarter = [&](int index, int column, int row) {
      const int quarter = magnitudes[index].width() / 4;
      return magnitudes[index].row((2 * row + 1) * quarter)[(2 * column + 1) * quarter];
    };
    EXPECT_NEAR(in_quarter(filter, 1, 0), 20, 0.3) << filter;
    EXPECT_LT(in_quarter(filter, 0, 1), 0.3) << filter;
    for (int other = 0; other < kFilters; ++other) {
      if (other != filter) EXPECT_LT(in_quarter(other, 1, 0), 12) << filter << " " << other;
    }
  }
}

TEST(Gabor, TheBorderOfASlopeIsNoEdge) {
  Plane grey(64);
  for (int i = 0; i < 64 * 64; ++i) grey.data()[i] = static_cast<float>(3 * (i % 64));
  // Wrapped around, the slope would end in a step of 189, and give means of up to 10.
  for (const Plane& magnitudes : gabor_magnitudes(grey, {})) {
    EXPECT_LT(moments(magnitudes, {}).mean, 0.2);
  }
}

TEST(Features, AreFiniteAndCompleteForEverySizeAndMask) {
  std::mt19937 random(2);
  for (const Size size : {Size{1, 1}, {1, 256}, {256, 1}, {3, 2}, {17, 33}, {64, 64}, {600, 520}}) {
    for (const unsigned levels : {1, 2, 256}) {
      Image image = painted(size, [&](auto...) { return 255 * (random() % levels) % 256; });
      for (const unsigned percent_valid : {100, 50, 1, 0}) {
        image.valid.resize(size.area());
        std::ranges::generate(image.valid, [&] { return random() % 100 < percent_valid; });
        const Values picture = describe_picture(image);
        EXPECT_EQ(picture.size(), picture_extractor().dim());
        for (const Values& vector : {picture, tile_vector(image)}) {
          EXPECT_TRUE(std::ranges::all_of(vector, [](float v) { return std::abs(v) < 10; }));
        }
      }
    }
  }
}

TEST(Features, IgnorePixelsWithoutData) {
  for (const Size size : {Size{64, 64}, {128, 128}, {200, 150}}) {
    const Image whole = scene(size, 3);
    Image masked = whole;
    Image overpainted = whole;
    for (int i = 0; i < size.width * size.height; ++i) {
      const bool valid = i % size.width + i / size.width > size.width / 2;
      masked.valid.push_back(valid);
      if (!valid) std::fill_n(&overpainted.rgb[3 * i], 3, 255);
    }
    const double harm = distance(tile_vector(overpainted), tile_vector(whole));
    EXPECT_LT(distance(tile_vector(masked), tile_vector(whole)), harm / 3);

    overpainted.valid = masked.valid;
    EXPECT_EQ(describe_picture(masked), describe_picture(overpainted));
    EXPECT_EQ(tile_vector(masked), tile_vector(overpainted));
  }
}

TEST(Features, OfAPlainPictureDoNotShowItsSizeOrItsHoles) {
  const auto teal = [](int, int, int channel) { return 30 + 70 * channel; };
  const Image pixel = painted({1, 1}, teal);
  Image holed = painted({201, 77}, teal);
  for (int i = 0; i < 201 * 77; ++i) holed.valid.push_back(i % 201 > 90 && i % 7 != 0);
  EXPECT_LT(distance(describe_picture(pixel), describe_picture(holed)), 0.05);
  EXPECT_LT(distance(tile_vector(pixel), tile_vector(holed)), 0.05);
}

TEST(Features, AgreeOnEveryInstructionSet) {
  Image image = scene({150, 100}, 4);
  for (int i = 0; i < 150 * 100; ++i) image.valid.push_back(i % 150 > 9);
  const Values picture = describe_picture(image);
  const Values tile = tile_vector(image, {40, 20, 16, 16});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT(distance(describe_picture(image), picture), 1e-3) << hwy::TargetName(target);
    EXPECT_LT(distance(tile_vector(image, {40, 20, 16, 16}), tile), 1e-3);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Picture, AResizedCopyIsNearerThanAnotherScene) {
  const Values original = describe_picture(scene({256, 192}, 5));
  const double to_another = distance(original, describe_picture(scene({256, 192}, 6)));
  EXPECT_LT(distance(original, describe_picture(scene({200, 150}, 5))), to_another / 4);
  EXPECT_LT(distance(original, describe_picture(scene({120, 90}, 5))), to_another / 2);
}

TEST(Picture, OnlyTextureAndLayoutNoticeAQuarterTurn) {
  const Image image = scene({128, 128}, 7);
  const Values upright = describe_picture(image);
  const Values turned = describe_picture(
      painted(image.size, [&](int x, int y, int c) { return value_at(image, y, 127 - x, c); }));
  for (const Block& block : picture_extractor().blocks) {
    const double change = distance_in(picture_extractor(), block.name, upright, turned);
    EXPECT_EQ(change > 0.02, block.name == "texture" || block.name == "layout")
        << block.name << " changed by " << change;
  }
}

TEST(Picture, ColourAndTextureAreSeparate) {
  const Image grey = scene({128, 128}, 8);
  const auto tinted = [&](int red, int blue) {
    return describe_picture(painted(grey.size, [&](int x, int y, int channel) {
      return value_at(grey, x, y, 0) / 2 + std::array{red, 40, blue}[channel];
    }));
  };
  EXPECT_GT(distance_in(picture_extractor(), "colour", tinted(90, 0), tinted(0, 90)), 0.3);
  EXPECT_LT(distance_in(picture_extractor(), "texture", tinted(90, 0), tinted(0, 90)), 1e-3);
}

TEST(Tile, DependsOnItsOwnPixelsAloneOnAnyThread) {
  const Image window = scene({300, 280}, 9);
  const std::array sizes{16, 24, 32, 50, 64, 128, 256};
  parallel_for(sizes.size(), 4, [&](std::size_t i) {
    const Image crop = painted({sizes[i], sizes[i]}, [&](int x, int y, int channel) {
      return value_at(window, x + 13, y + 7, channel);
    });
    EXPECT_EQ(tile_vector(window, {13, 7, sizes[i], sizes[i]}), tile_vector(crop));
  });
}

TEST(Tile, TextureHardlyChangesInShadow) {
  const Image lit = scene({64, 64}, 10);
  const Image shaded =
      painted(lit.size, [&](int x, int y, int c) { return value_at(lit, x, y, c) / 2.0; });
  const auto change = [&](const Image& other) {
    return distance_in(tile_extractor(64), "texture", tile_vector(lit), tile_vector(other));
  };
  EXPECT_LT(change(shaded), change(scene({64, 64}, 11)) / 4);
}

TEST(Tile, SizesHaveLimitsAndTheirOwnIds) {
  EXPECT_NE(tile_extractor(16).id, tile_extractor(512).id);
  EXPECT_THAT([] { tile_extractor(15); }, fails_with<UsageError>("from 16 to 512"));
  EXPECT_THAT([] { tile_extractor(513); }, fails_with<UsageError>("513"));
}

}  // namespace
}  // namespace quadrat::features
