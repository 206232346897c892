// The pure parts, on synthetic frames. Files are tested end to end, in tests/test_video.py.

#include <algorithm>
#include <cmath>
#include <complex>
#include <random>

#include "base/testing.h"
#include "worker/video/keyframes.h"
#include "worker/video/metadata.h"
#include "worker/video/shots.h"
#include "worker/video/tone_map.h"

namespace quadrat::video {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;

// Light from 0 to 1 at each pixel.
using View = std::vector<float>;

// Part of an endless landscape, a sum of waves, from `left` pixels on.
View landscape(int seed, double left = 0) {
  std::mt19937 random(seed);
  std::uniform_real_distribution<double> uniform(-1, 1);
  View view(Glimpse::kWidth * Glimpse::kHeight, 0.45F);
  for (int wave = 0; wave < 24; ++wave) {
    const double across = 1.2 * uniform(random);
    const double down = 1.2 * uniform(random);
    const double phase = 3 * uniform(random);
    const std::complex<double> step = std::polar(1.0, across);
    for (int y = 0; y < Glimpse::kHeight; ++y) {
      std::complex<double> wave_here = std::polar(0.035, across * left + down * y + phase);
      for (int x = 0; x < Glimpse::kWidth; ++x, wave_here *= step) {
        view[y * Glimpse::kWidth + x] += wave_here.imag();
      }
    }
  }
  return view;
}

View mix(View a, const View& b, double share) {
  share = std::clamp(share, 0.0, 1.0);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] += share * (b[i] - a[i]);
  return a;
}

View flat(float light) {
  View view(Glimpse::kWidth * Glimpse::kHeight, light);
  return view;
}

Glimpse glimpse_of(const View& view) {
  Glimpse::Plane luma{};
  Glimpse::Plane grey{};
  grey.fill(128);
  std::ranges::transform(view, luma.begin(),
                         [](float light) { return 16 + 219 * std::clamp(light, 0.0F, 1.0F); });
  return {luma, grey, grey};
}

struct Judged {
  std::vector<double> starts;
  std::vector<double> poor;
};

template <class Film>
Judged judge(double seconds, double rate, Film view_at) {
  ShotDetector detector;
  Judged judged;
  int verdicts = 0;
  const auto drain = [&] {
    while (const auto verdict = detector.pop()) {
      EXPECT_EQ(verdict->time, verdicts++ / rate);
      if (verdict->starts_shot) judged.starts.push_back(verdict->time);
      if (verdict->poor) judged.poor.push_back(verdict->time);
    }
  };
  for (int frame = 0; frame < seconds * rate; ++frame) {
    detector.push(frame / rate, glimpse_of(view_at(frame / rate)));
    drain();
  }
  detector.finish();
  drain();
  EXPECT_EQ(verdicts, seconds * rate);
  return judged;
}

TEST(Shots, CutsAreFoundAtTheirFirstFrameAtAnyFrameRate) {
  for (const double rate : {1, 10, 25}) {
    const auto film = [](double t) { return landscape(static_cast<int>(t / 4), 2 * t); };
    EXPECT_THAT(judge(12, rate, film).starts, ElementsAre(4, 8)) << rate;
  }
}

TEST(Shots, AShotOfFourFramesIsAShot) {
  const auto film = [](double t) { return landscape((t >= 1) + (t >= 1.16), 5 * t); };
  EXPECT_THAT(judge(3, 25, film).starts, ElementsAre(1, 1.16));
}

TEST(Shots, AFastPanIsNoCut) {
  const auto film = [](double t) { return landscape(1, 90 * std::sin(2 * t)); };
  EXPECT_THAT(judge(5, 25, film).starts, IsEmpty());
}

TEST(Shots, ACutBetweenTwoPansOfAQuarterFrameAStepIsFound) {
  const auto film = [](double t) { return landscape(1 + (t >= 2), 160 * t); };
  EXPECT_THAT(judge(4, 10, film).starts, ElementsAre(2));
}

TEST(Shots, APanAcrossPlainGroundIsNoDissolve) {
  const auto film = [](double t) {
    return mix(flat(0.45F), landscape(1, 60 * t), 0.1 + std::abs(t - 2));
  };
  EXPECT_THAT(judge(4, 25, film).starts, IsEmpty());
}

TEST(Shots, ADissolveBetweenTwoPansIsFound) {
  const auto film = [](double t) {
    return mix(landscape(1, 25 * t), landscape(2, -15 * t), 2 * (t - 1.75));
  };
  EXPECT_THAT(judge(4, 25, film).starts, ElementsAre(DoubleNear(2, 0.15)));
}

TEST(Shots, AFlashIsNoCutAndNoKeyFrame) {
  for (const double strength : {0.6, 1.0}) {
    const Judged judged = judge(3, 25, [&](double t) {
      return mix(landscape(1, 10 * t), flat(1), t >= 1 && t < 1.07 ? strength : 0);
    });
    EXPECT_THAT(judged.starts, IsEmpty());
    EXPECT_THAT(judged.poor, ElementsAre(1, 1.04));
  }
}

TEST(Shots, AFlashBetweenTwoScenesIsOneCut) {
  const auto film = [](double t) { return t >= 1 && t < 1.07 ? flat(1) : landscape(1 + (t >= 1)); };
  EXPECT_THAT(judge(3, 25, film).starts, ElementsAre(DoubleNear(1.04, 0.05)));
}

TEST(Shots, AJumpInExposureIsNoCut) {
  const auto film = [](double t) { return mix(landscape(1, t), flat(0), t < 1 ? 0 : 0.6); };
  EXPECT_THAT(judge(3, 25, film).starts, IsEmpty());
}

TEST(Shots, ADissolveIsOneBoundaryAtItsMiddle) {
  for (const double length : {0.3, 1.0, 2.0}) {
    const Judged judged = judge(6, 25, [&](double t) {
      return mix(landscape(1, t), landscape(2, -t), 0.5 + (t - 3) / length);
    });
    EXPECT_THAT(judged.starts, ElementsAre(DoubleNear(3, 0.15))) << length;
    EXPECT_THAT(judged.poor, testing::Contains(3));
  }
}

TEST(Shots, AFadeThroughBlackOrWhiteIsOneBoundary) {
  for (const float light : {0, 1}) {
    const Judged judged = judge(6, 25, [&](double t) {
      return mix(flat(light), landscape(t < 3 ? 1 : 2, t), std::abs(t - 3));
    });
    EXPECT_THAT(judged.starts, ElementsAre(DoubleNear(3, 0.15)));
    EXPECT_THAT(judged.poor, testing::IsSupersetOf({2.4, 3.0, 3.6}));
  }
}

TEST(Shots, ABlackOpeningIsNoShot) {
  const Judged judged = judge(5, 25, [](double t) { return mix(flat(0), landscape(1), t - 2); });
  EXPECT_THAT(judged.starts, IsEmpty());
  EXPECT_NEAR(judged.poor.back(), 3, 0.15);
  EXPECT_EQ(judged.poor.size(), std::lround(25 * judged.poor.back()) + 1);
}

// Four candidates a second, each with a vector of one value.
template <class Make>
std::vector<Stretch> cover(double seconds, Make candidate_at) {
  std::vector<Stretch> stretches;
  KeyframeChooser chooser([&](const Stretch& stretch) { stretches.push_back(stretch); });
  for (int step = 0; step < 4 * seconds; ++step) {
    Candidate candidate = candidate_at(step / 4.0);
    candidate.time = candidate.since = step / 4.0;
    chooser.add(std::move(candidate));
  }
  EXPECT_TRUE(chooser.end_shot(seconds));
  double reached = 0;
  for (const auto& [key, start, end, moments] : stretches) {
    EXPECT_LE(moments.size(), 128);
    for (const Moment& moment : moments) EXPECT_TRUE(start <= moment.time && moment.time < end);
    EXPECT_EQ(start, std::exchange(reached, end));
    EXPECT_TRUE(start <= key.time && key.time < end);
  }
  EXPECT_EQ(reached, seconds);
  return stretches;
}

Candidate looking(double value, const View& view) {
  return {.glimpse = glimpse_of(view), .vector = {static_cast<float>(value)}};
}

TEST(Keyframes, AStillSceneHasOne) {
  const View view = landscape(1);
  EXPECT_EQ(cover(100, [&](double t) { return looking(0.3 * std::sin(t), view); }).size(), 1);
}

TEST(Keyframes, ASlowChangeIsCoveredWithNearlyTheFewest) {
  const View view = landscape(1);
  const auto stretches = cover(100, [&](double t) { return looking(t / 10, view); });
  EXPECT_LE(stretches.size(), 6);  // five would do
  for (const auto& [key, start, end, moments] : stretches) {
    EXPECT_LE(std::max(key.time - start, end - 0.25 - key.time) / 10, 1.001);
  }
}

TEST(Keyframes, AFlightOverEvenGroundIsCoveredThoughItsLookNeverChanges) {
  const auto stretches = cover(60, [](double t) { return looking(0, landscape(1, 3 * t)); });
  EXPECT_EQ(stretches.size(), 10);
}

TEST(Keyframes, ABusyFixedViewGetsFewButKeepsWhatPasses) {
  const View view = landscape(1);
  const auto stretches = cover(
      30, [&](double t) { return looking(t >= 14 && t < 15 ? 9 : 3 * std::sin(9 * t), view); });
  EXPECT_EQ(stretches.size(), 5);
  EXPECT_EQ(stretches[2].key.vector[0], 9);
}

TEST(Keyframes, ACameraThatTurnsQuicklyGetsMany) {
  const auto turning = [](double t) { return looking(2 * t, landscape(static_cast<int>(4 * t))); };
  EXPECT_GE(cover(5, turning).size(), 4);
}

TEST(Keyframes, APoorFrameIsChosenOnlyIfThereIsNoOther) {
  const auto fade_in = [](double t) {
    Candidate candidate = looking(0, mix(flat(0), landscape(1), t / 2));
    candidate.poor = t < 2;
    return candidate;
  };
  EXPECT_GE(cover(3, fade_in).at(0).key.time, 2);
  EXPECT_EQ(cover(1, fade_in).at(0).key.time, 0.75);
}

TEST(Moments, ComeBackWithinAHundredthOfTheirDifferenceFromTheKeyFrame) {
  const View key = landscape(1);
  const std::vector<Moment> moments{{0.033367, key}, {86400.04, landscape(2)}};
  const std::vector<Moment> back = unpack_moments(pack_moments(moments, key), key);
  ASSERT_EQ(back.size(), 2);
  EXPECT_EQ(back[0].vector, key);
  EXPECT_EQ(back[1].time, 86400.04);
  double error = 0;
  double difference = 0;
  for (std::size_t i = 0; i < key.size(); ++i) {
    error += std::pow(back[1].vector[i] - moments[1].vector[i], 2);
    difference += std::pow(key[i] - moments[1].vector[i], 2);
  }
  EXPECT_LT(std::sqrt(error / difference), 0.01);
}

int tone_mapped_grey(AVColorTransferCharacteristic transfer, double signal) {
  const std::vector<std::uint16_t> hdr(3, std::lround(65535 * signal));
  Bytes sdr(3);
  ToneMap(AVCOL_PRI_BT2020, transfer).apply(hdr, sdr);
  EXPECT_NEAR(sdr[0], sdr[2], 1);
  return sdr[1];
}

// ITU-R BT.2408 puts a grey card of 26 cd/m² at 38% of both signals, white at 58% and 75%.
TEST(ToneMap, KeepsMidTonesAndLeavesRoomAboveWhite) {
  for (const auto [transfer, white] :
       {std::pair(AVCOL_TRC_SMPTE2084, 0.58), {AVCOL_TRC_ARIB_STD_B67, 0.75}}) {
    EXPECT_EQ(tone_mapped_grey(transfer, 0), 0);
    EXPECT_NEAR(tone_mapped_grey(transfer, 0.38), 255 * std::pow(26.0 / 203, 1 / 2.4), 2);
    EXPECT_NEAR(tone_mapped_grey(transfer, white), 235, 6);
    EXPECT_GE(tone_mapped_grey(transfer, 1), 250);
  }
}

TEST(Metadata, ReadsAPhonesPosition) {
  EXPECT_EQ(parse_iso6709("+51.5-000.125+026.756/"), (Bounds{-0.125, 51.5, -0.125, 51.5}));
  EXPECT_EQ(parse_iso6709("-33.75+151.25/"), (Bounds{151.25, -33.75, 151.25, -33.75}));
  EXPECT_EQ(parse_iso6709("+5130-00007.5/"), (Bounds{-0.125, 51.5, -0.125, 51.5}));
  EXPECT_EQ(parse_iso6709("-513000+0000730CRSWGS_84/"), (Bounds{0.125, -51.5, 0.125, -51.5}));
  for (const char* text :
       {"", "London", "+51.5/", "+00.0000+000.0000/", "+5160-00007/", "+95+000/"}) {
    EXPECT_EQ(parse_iso6709(text), std::nullopt) << text;
  }
}

}  // namespace
}  // namespace quadrat::video
