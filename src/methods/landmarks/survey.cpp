#include "methods/landmarks/survey.h"

#include <cstring>
#include <functional>
#include <numbers>
#include <numeric>
#include <span>

#include "methods/landmarks/look.h"
#include "quadrat/base/error.h"

namespace quadrat::landmarks {
namespace {

constexpr float kSmallestFrame = 7;  // pixels from its middle
constexpr float kStepsAnOctave = 9;
constexpr float kStepsARadian = 32 / std::numbers::pi_v<float>;
constexpr float kStepsOfStretch = 14;
constexpr float kStepsOfShear = 8;

constexpr float kLeastContrast = 0.5F;  // grey levels
constexpr int kDoubtfulBits = 5;

struct Effort {
  float least_area;  // a smaller picture is enlarged, as far as that brings out finer spots
  float pixels_a_landmark;
  std::size_t most_landmarks;
};
constexpr Effort kOfPicture{200 * 200, 400, 1200};
constexpr Effort kOfExample{480 * 480, 250, 1500};

long rounded(float value, long least, long most) {
  return std::clamp(std::lround(value), least, most);
}

Channel grey_of(const Image& picture, const Effort& effort) {
  constexpr float kMostGrowth = 4;
  constexpr float kLeastGrowth = 1.2F;  // that is worth its blur
  Channel grey = channel_of(picture, kLuma);
  const auto area = static_cast<float>(grey.size.area());
  const float room =
      std::pow(1.0F * kSurveyedSide / std::max(grey.size.width, grey.size.height), 2.0F);
  const float growth = std::min({effort.least_area / area, kMostGrowth, room});
  if (growth > kLeastGrowth) return resized(grey, growth * area);
  if (room < 1) return resized(grey, room * area);
  return grey;
}

// A spot counts for less the more prominent ones there are around it, so that foliage or print
// cannot take all the places from a dim thing beside it.
std::vector<Spot> prominent_spots(const ScaleSpace& space, std::size_t count) {
  constexpr int kCellSide = 64;
  std::vector<std::pair<float, Spot>> ranking;
  for (const Spot& spot : space.spots(kLeastContrast)) {
    ranking.emplace_back(spot.contrast * std::sqrt(std::sqrt(spot.scale)), spot);
  }
  const auto sort = [&] {
    std::ranges::stable_sort(ranking, std::greater(), &std::pair<float, Spot>::first);
  };
  sort();
  const int columns = space.size().width / kCellSide + 1;
  std::vector<int> crowds(columns * (space.size().height / kCellSide + 1));
  for (auto& [prominence, spot] : ranking) {
    const int cell = static_cast<int>(spot.position.y) / kCellSide * columns +
                     static_cast<int>(spot.position.x) / kCellSide;
    prominence /= std::sqrt(static_cast<float>(++crowds[cell]));
  }
  sort();
  std::vector<Spot> spots(std::min(count, ranking.size()));
  for (std::size_t i = 0; i < spots.size(); ++i) spots[i] = ranking[i].second;
  return spots;
}

Signature signature_of(const Look& look) {
  Signature signature{};
  for (std::size_t i = 0; i < look.size(); ++i) {
    signature[i / 64] |= std::uint64_t{look[i] > 0} << (63 - i % 64);
  }
  return signature;
}

std::uint32_t doubts_of(const Look& look) {
  std::array<int, kWordBits> bits{};
  std::iota(bits.begin(), bits.end(), 0);
  std::ranges::sort(bits, {}, [&](int bit) { return std::pair(std::abs(look[bit]), bit); });
  std::uint32_t doubts = 0;
  for (const int bit : std::span(bits).first(kDoubtfulBits)) doubts |= 1U << (kWordBits - 1 - bit);
  return doubts;
}

Survey survey_with(const Effort& effort, const Image& picture) {
  const ScaleSpace space(grey_of(picture, effort));
  Survey survey{space.size()};
  const auto wanted = static_cast<std::size_t>(space.size().area() / effort.pixels_a_landmark);
  for (const Spot& spot : prominent_spots(space, std::min(wanted, effort.most_landmarks))) {
    const Affine frame = oriented(space, unslanted(space, frame_of(spot)));
    const Look look = look_at(space, frame);
    survey.landmarks.push_back({signature_of(look), TaggedFrame(frame, doubts_of(look))});
  }
  return survey;
}

}  // namespace

// The frame is a shear, then a stretch, then a turn and a size.
TaggedFrame::TaggedFrame(const Affine& frame, std::uint32_t tag) : tag_(tag) {
  const float size = std::sqrt(frame.area());
  const float overlap = frame.xx * frame.xy + frame.yx * frame.yy;
  x_ = rounded(kStepsAPixel * frame.x0, 0, 2047);
  y_ = rounded(kStepsAPixel * frame.y0, 0, 2047);
  size_ = rounded(kStepsAnOctave * std::log2(size / kSmallestFrame), 0, 63);
  angle_ = std::lround(kStepsARadian * std::atan2(frame.yx, frame.xx)) & 63;
  stretch_ =
      rounded(kStepsOfStretch * std::log2(distance({frame.xx, frame.yx}, {}) / size), -16, 15);
  shear_ = rounded(kStepsOfShear * overlap / frame.area(), -16, 15);
}

Affine TaggedFrame::frame() const {
  const float size = kSmallestFrame * std::exp2(size_ / kStepsAnOctave);
  const float stretch = std::exp2(stretch_ / kStepsOfStretch);
  const float cosine = size * std::cos(angle_ / kStepsARadian);
  const float sine = size * std::sin(angle_ / kStepsARadian);
  const Affine turn{cosine, -sine, origin().x, sine, cosine, origin().y};
  return turn.after({.xx = stretch, .xy = shear_ / kStepsOfShear / stretch, .yy = 1 / stretch});
}

Survey survey_picture(const Image& picture) { return survey_with(kOfPicture, picture); }

Survey survey_example(const Image& picture) { return survey_with(kOfExample, picture); }

Survey cropped(const Survey& survey, const Region& region) {
  Survey part{region.size()};
  for (const Landmark& landmark : survey.landmarks) {
    const Affine frame =
        Affine{.x0 = -1.0F * region.x, .y0 = -1.0F * region.y}.after(landmark.place.frame());
    if (frame.x0 < 0 || frame.y0 < 0 || frame.x0 >= region.width || frame.y0 >= region.height)
      continue;
    part.landmarks.push_back({landmark.signature, TaggedFrame(frame, landmark.doubts())});
  }
  return part;
}

Bytes pack_survey(const Survey& survey) {
  const auto landmarks = std::as_bytes(std::span(survey.landmarks));
  Bytes bytes(sizeof(Size) + landmarks.size());
  std::memcpy(bytes.data(), &survey.size, sizeof(Size));
  std::ranges::copy(landmarks, reinterpret_cast<std::byte*>(bytes.data() + sizeof(Size)));
  return bytes;
}

Survey unpack_survey(const Bytes& bytes) {
  if (bytes.size() % sizeof(Landmark) != sizeof(Size)) throw Error("its landmarks are cut short");
  Survey survey{.landmarks = std::vector<Landmark>(bytes.size() / sizeof(Landmark))};
  std::memcpy(&survey.size, bytes.data(), sizeof(Size));
  std::ranges::copy(std::span(bytes).subspan(sizeof(Size)),
                    reinterpret_cast<std::uint8_t*>(survey.landmarks.data()));
  const auto is_sound = [](const Landmark& one) {
    return std::popcount(one.doubts()) == kDoubtfulBits;
  };
  if (survey.size.width < 1 || survey.size.height < 1 ||
      !std::ranges::all_of(survey.landmarks, is_sound)) {
    throw Error("its landmarks are damaged");
  }
  return survey;
}

}  // namespace quadrat::landmarks
