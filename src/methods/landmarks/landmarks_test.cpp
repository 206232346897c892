#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "methods/landmarks/homography.h"
#include "methods/landmarks/inverted_file.h"
#include "methods/landmarks/look.h"
#include "methods/landmarks/nearest.h"
#include "methods/landmarks/sighting.h"
#include "quadrat/base/error.h"

namespace quadrat::landmarks {
namespace {

using testing::ElementsAre;

Channel clouds(unsigned seed, Size size) {
  std::mt19937 random(seed);
  Channel noise(size);
  for (float& value : noise.values) value = static_cast<float>(random() % 1001) - 372;
  return blurred(noise, 2.5F);
}

// Shows `thing` wherever `back` leads from a pixel into it, and other clouds elsewhere.
Image view(const Channel& thing, const Homography& back, Size size, unsigned seed = 99) {
  const Channel ground = clouds(seed, size);
  Image image{.size = size};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const Point pixel = back({x + 0.5F, y + 0.5F});
      const Point p{pixel.x / thing.size.width, pixel.y / thing.size.height};
      const float value = thing.holds(p, 0) ? thing.at(p) : ground.row(y)[x];
      image.rgb.insert(image.rgb.end(), 3,
                       static_cast<std::uint8_t>(std::clamp(value, 0.0F, 255.0F)));
    }
  }
  return image;
}

constexpr Size kThing{200, 160};
constexpr Size kScene{420, 400};
constexpr Homography kAslant{{0.75F, 0.7F, -170, -0.9F, 0.9F, 70}, 0.0004F, -0.0002F};

Survey example_of(unsigned seed) { return survey_example(view(clouds(seed, kThing), {}, kThing)); }
Survey scene_with(unsigned seed) {
  return survey_picture(view(clouds(seed, kThing), kAslant, kScene));
}

TEST(Landmarks, BlurAsThePlainSumDoes) {
  for (const int width : {2, 15, 16, 67, 130}) {
    const Channel sharp = clouds(width, {width, 9});
    const Channel soft = blurred(sharp, 1);
    for (int x = 0; x < width; ++x) {
      double total = 0;
      double weights = 0;
      for (int i = 0; i < 49; ++i) {
        const int dx = i % 7 - 3;
        const int dy = i / 7 - 3;
        const double weight = std::exp(-0.5 * (dx * dx + dy * dy));
        total += weight * sharp.row(std::max(1 + dy, 0))[std::clamp(x + dx, 0, width - 1)];
        weights += weight;
      }
      EXPECT_NEAR(soft.row(1)[x], total / weights, 1e-3);
    }
  }
}

TEST(Landmarks, FindAPlantedBlobAtItsScale) {
  for (const float sigma : {2.0F, 5.0F, 13.0F}) {
    const Point middle{90.3F, 71.8F};
    Channel picture({181, 150});
    for (int y = 0; y < picture.size.height; ++y) {
      for (int x = 0; x < picture.size.width; ++x) {
        picture.row(y)[x] =
            100 * std::exp(-std::pow(distance({x + 0.5F, y + 0.5F}, middle) / sigma, 2.0F) / 2);
      }
    }
    const Spot spot = std::ranges::max(ScaleSpace(picture).spots(1), {}, &Spot::contrast);
    EXPECT_LT(distance(spot.position, middle), sigma / 10);
    EXPECT_NEAR(spot.scale, sigma, sigma / 10);
  }
}

TEST(Landmarks, MirrorALookAsThePatch) {
  const ScaleSpace space(clouds(1, kThing));
  const Affine frame{15, 4, 90, -3, 18, 70};
  const Look look = look_at(space, frame);
  const Look flipped = look_at(space, frame.after({.yy = -1}));
  EXPECT_THAT(mirrored(look), testing::Pointwise(testing::FloatNear(0.01F), flipped));
  EXPECT_EQ(handedness(look), -handedness(flipped));
}

TEST(Landmarks, FindTheNearestAsBruteForceDoes) {
  const Survey to = scene_with(1);
  const Survey from = example_of(1);
  const auto some = std::span(from.landmarks).first(37);
  const std::vector<Nearest> nearest = nearest_landmarks(some, to.landmarks);
  for (std::size_t i = 0; i < some.size(); ++i) {
    std::vector<std::pair<int, std::size_t>> all;
    all.reserve(to.landmarks.size());
    for (const Landmark& other : to.landmarks) {
      all.emplace_back(std::popcount(some[i].signature[0] ^ other.signature[0]) +
                           std::popcount(some[i].signature[1] ^ other.signature[1]),
                       all.size());
    }
    std::ranges::sort(all);
    EXPECT_EQ(std::pair(nearest[i].bits, nearest[i].landmark), all[0]);
    EXPECT_EQ(nearest[i].runner_up_bits, all[1].first);
  }
}

TEST(Landmarks, RecoverAPlantedViewAndNoOther) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Survey example = example_of(seed);
    const auto sighting = find_sighting(example, scene_with(seed));
    ASSERT_TRUE(sighting);
    const Point corners[] = {{0, 0}, {200, 0}, {200, 160}, {0, 160}};
    for (int i = 0; i < 4; ++i) {
      const auto [x, y] = sighting->corners[i];
      EXPECT_LT(distance(kAslant({x * kScene.width, y * kScene.height}), corners[i]), 3);
    }
    EXPECT_FALSE(find_sighting(example, scene_with(seed + 10)));
  }
}

TEST(Landmarks, TakeNoSharedStampForTheSameThing) {
  const Channel stamp = clouds(1, {130, 100});
  const Survey one = survey_example(view(stamp, {}, kScene, 2));
  const Survey other = survey_picture(view(stamp, {}, kScene, 3));
  EXPECT_FALSE(find_sighting(one, other));
  EXPECT_TRUE(find_sighting(survey_example(view(stamp, {}, stamp.size)), other));
}

TEST(Landmarks, SuspectThePictureThatShowsTheExample) {
  std::vector<Survey> scenes(6);
  for (unsigned seed = 0; seed < scenes.size(); ++seed) scenes[seed] = scene_with(seed);
  const auto data = InvertedFile::build(scenes.size(), [&](std::size_t i) { return scenes[i]; });
  for (const unsigned seed : {0, 5})
    EXPECT_THAT(InvertedFile(data).suspects(example_of(seed)), ElementsAre(seed));
  EXPECT_THROW(InvertedFile(std::span(data).first(data.size() - 2)), Error);
}

TEST(Landmarks, FileManyAsFew) {
  const Survey scene = scene_with(1);
  Survey filler{kScene, std::vector<Landmark>(1000)};
  const auto data =
      InvertedFile::build(4500, [&](std::size_t i) { return i == 4321 ? scene : filler; });
  ASSERT_EQ(data[0], kWordBits);
  EXPECT_THAT(InvertedFile(data).suspects(example_of(1)), ElementsAre(4321));
}

TEST(Landmarks, SurveyPicturesOfAnyShape) {
  for (const Size size : {Size{1, 1}, Size{3000, 2}, Size{2, 900}, Size{19, 19}, Size{1500, 40}}) {
    const Survey survey = survey_picture(view(clouds(1, kThing), {}, size));
    EXPECT_LE(std::max(survey.size.width, survey.size.height), kSurveyedSide);
    EXPECT_EQ(pack_survey(unpack_survey(pack_survey(survey))), pack_survey(survey));
  }
  EXPECT_THROW(unpack_survey(Bytes(9)), Error);
}

}  // namespace
}  // namespace quadrat::landmarks
