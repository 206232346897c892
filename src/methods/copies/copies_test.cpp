#include <gtest/gtest.h>

#include <atomic>
#include <random>
#include <set>

#include "methods/copies/clusters.h"
#include "methods/copies/comparison.h"
#include "methods/copies/exposure.h"
#include "methods/copies/families.h"
#include "methods/copies/lattice.h"
#include "methods/copies/pixels.h"
#include "methods/copies/placement.h"
#include "methods/copies/sound.h"

namespace quadrat::copies {
namespace {

Channel clouds(unsigned seed) {
  std::mt19937 random(seed);
  Channel noise({160, 160});
  for (float& value : noise.values) value = static_cast<float>(random() % 1001) - 372;
  return blurred(noise, 3);
}

Image view(const Channel& ground, const Affine& map, Size size) {
  const Channel grid(size);
  Image image{.size = size};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const float value = std::clamp(ground.at(map(grid.position(x, y))), 0.0F, 255.0F);
      image.rgb.insert(image.rgb.end(), 3, static_cast<std::uint8_t>(value));
    }
  }
  return image;
}

TEST(Copies, RecoverAPlantedPlacement) {
  const Affine planted{0.06F, 0.8F, 0.04F, 0.8F, -0.06F, 0.15F};  // cropped, tilted and transposed
  for (unsigned seed = 0; seed < 5; ++seed) {
    const Image original = view(clouds(seed), {}, {160, 160});
    const Image copy = view(clouds(seed), planted, {90, 90});
    const Affine guess = guess_placement(sketch_of(copy), sketch_of(original)).value_or(Affine{});
    const Affine found = align(copy, original, guess).value_or(Affine{});
    for (const Point corner : {Point{0, 0}, Point{1, 0}, Point{1, 1}}) {
      EXPECT_LT(distance(found(corner), planted(corner)), 0.005F);
    }
    EXPECT_TRUE(place_copy(copy, original, guess));
    EXPECT_FALSE(place_copy(copy, view(clouds(seed + 10), {}, {160, 160}), guess));
  }
}

TEST(Copies, JudgeFewPairsHoweverManyLookTheSame) {
  const std::vector<Sketch> sketches(1000, sketch_of(view(clouds(1), {}, {80, 80})));
  for (const bool verdict : {false, true}) {
    std::atomic<std::size_t> judged = 0;
    const auto judge = [&](Pair /*pair*/, const Monitor& /*monitor*/) {
      ++judged;
      return verdict;
    };
    EXPECT_EQ(find_clusters(sketches, {.are_copies = judge}, {}).size(),
              verdict ? 1 : sketches.size());
    EXPECT_LE(judged, 6 * sketches.size());
  }
}

TEST(Copies, LearnAPlantedToneCurve) {
  const auto lightened = [](float level) { return 255 * std::pow(level / 255, 0.7F); };
  Exposure exposure;
  for (int level = 20; level < 240; ++level) exposure.add(level, lightened(level));
  const ToneTable table = exposure.fit();
  for (const float level : {30.0F, 100.5F, 230.0F}) EXPECT_NEAR(table(level), lightened(level), 1);
}

TEST(Copies, ClusterNothing) { EXPECT_TRUE(find_clusters({}, {}, {}).empty()); }

TEST(Copies, FindAPlantedLatticeAndWhatWasRoundedToIt) {
  std::mt19937 random(1);
  std::normal_distribution<float> frequency(0, 40);
  std::normal_distribution<float> rounding(0, 0.3F);
  std::vector<Block> source(400);
  std::vector<Block> coarse(400);
  std::vector<Block> fine(400);
  for (std::size_t block = 0; block < source.size(); ++block) {
    for (std::size_t i = 0; i < source[block].size(); ++i) {
      source[block][i] = frequency(random);
      coarse[block][i] = 14 * std::round(source[block][i] / 14) + rounding(random);
      fine[block][i] = 7 * std::round(source[block][i] / 7) + rounding(random);
    }
  }
  EXPECT_FALSE(Lattice::of(source));
  const Lattice lattice = Lattice::of(coarse).value();
  EXPECT_FLOAT_EQ(lattice.coarseness_over(Lattice::of(fine).value()), 2);
  EXPECT_NEAR(lattice.fit(coarse, source)->spread, 1, 0.1);
  EXPECT_LT(lattice.fit(coarse, source)->strays, 0.01);
  EXPECT_GT(Lattice::of(fine)->fit(fine, coarse)->strays, 0.3);
}

TEST(Copies, TellSoundsApartByPitchAndTiming) {
  const auto beep = [](float hertz, int start, int bytes) {
    std::vector<float> samples(4 * Sound::kSampleRate);
    for (int i = 0; i < Sound::kSampleRate; ++i) {
      samples[start + i] = std::sin(6.283F * hertz * i / Sound::kSampleRate) / 2;
    }
    std::vector<Sound> tracks(1);
    tracks[0].listen(samples);
    tracks[0].digest = start + bytes + static_cast<int>(hertz);
    tracks[0].bytes = bytes;
    return tracks;
  };
  const auto original = beep(440, 4000, 9000);
  const std::vector<std::string> other{"other sound"};
  EXPECT_EQ(differences(weigh(original, beep(440, 4300, 5000))),
            std::vector<std::string>{"more sound"});
  EXPECT_EQ(differences(weigh(original, beep(880, 4000, 5000))), other);
  EXPECT_EQ(differences(weigh(original, beep(440, 16000, 5000))), other);
  EXPECT_TRUE(weigh(original, {}).first_holds_all());
  EXPECT_TRUE(weigh({}, beep(0, 0, 9000)).first_holds_all());
}

// Files are points on a line, each with a set of merits; near ones are copies.
TEST(Copies, ArrangeFamiliesOnJudgedPairsAlone) {
  for (unsigned seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const std::size_t count = 1 + random() % 60;
    std::vector<int> places(count);
    std::vector<unsigned> merits(count);
    for (int& place : places) place = static_cast<int>(random() % (1 + seed));
    for (unsigned& set : merits) set = random() % 8;
    std::ranges::sort(places);
    Judge judge{.are_copies = [&](auto a, auto b) { return std::abs(places[a] - places[b]) < 6; },
                .precedes = std::less()};
    judge.makes_spare = [&](auto a, auto b) {
      return judge.are_copies(a, b) && (merits[b] & ~merits[a]) == 0 &&
             (merits[a] != merits[b] || a < b);
    };
    std::multiset<std::size_t> seen;
    std::vector<std::size_t> bests;
    for (const Family& family : arrange_in_families(count, judge)) {
      for (const Group& group : family) {
        EXPECT_TRUE(judge.are_copies(family[0][0], group[0]));
        for (const auto spare : std::span(group).subspan(1)) {
          EXPECT_TRUE(judge.makes_spare(group[0], spare));
        }
        seen.insert(group.begin(), group.end());
        bests.push_back(group[0]);
      }
    }
    EXPECT_EQ(seen.size(), count);
    EXPECT_EQ(std::set(seen.begin(), seen.end()).size(), count);
    if (seed >= 6) continue;
    // Where all are copies of each other, no best is needless.
    for (const auto a : bests) {
      for (const auto b : bests) EXPECT_FALSE(judge.makes_spare(a, b));
    }
  }
}

}  // namespace
}  // namespace quadrat::copies
