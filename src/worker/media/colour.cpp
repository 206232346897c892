#include "worker/media/colour.h"

#define CMS_NO_REGISTER_KEYWORD
#include <lcms2.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/hash.h"
#include "worker/media/limits.h"

namespace quadrat::media {
namespace {

using Profile = std::unique_ptr<void, decltype(&cmsCloseProfile)>;
using Transform = std::shared_ptr<void>;

// Whether no colour of a coarse cube moves by more than rounding, as with the many sRGB profiles.
bool changes_nothing(const Transform& transform) {
  Bytes colours;
  for (int i = 0; i < 6 * 6 * 6; ++i) {
    for (const int step : {i % 6, i / 6 % 6, i / 36}) colours.push_back(step * 51);
  }
  Bytes moved(colours.size());
  cmsDoTransform(transform.get(), colours.data(), moved.data(), colours.size() / 3);
  return std::ranges::equal(colours, moved, [](int a, int b) { return std::abs(a - b) <= 2; });
}

Transform make_transform(const Profile& profile, int channels) {
  const Profile srgb(cmsCreate_sRGBProfile(), cmsCloseProfile);
  const std::array<cmsUInt32Number, 5> formats{0, TYPE_GRAY_8, 0, TYPE_RGB_8, TYPE_CMYK_8};
  if (!srgb) throw std::bad_alloc();
  cmsHTRANSFORM handle =
      !profile ? nullptr
               : cmsCreateTransform(profile.get(), formats.at(channels), srgb.get(), TYPE_RGB_8,
                                    INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_BLACKPOINTCOMPENSATION);
  if (handle == nullptr) {
    check_allocations();  // or a sound profile would be ignored like a damaged one
    return nullptr;
  }
  const Transform transform(handle, cmsDeleteTransform);
  return channels == 3 && changes_nothing(transform) ? nullptr : transform;
}

// Light relative to diffuse white, which ITU-R BT.2408 puts at 203 cd/m², by BT.2100's curves.
double hdr_light(double signal, ColourProfile::Transfer transfer) {
  constexpr double kWhite = 203;
  if (transfer == ColourProfile::Transfer::pq) {
    const double power = std::pow(signal, 1 / 78.84375);
    const double ratio = std::max(power - 0.8359375, 0.0) / (18.8515625 - 18.6875 * power);
    return 10000 * std::pow(ratio, 1 / 0.1593017578125) / kWhite;
  }
  const double scene = signal <= 0.5
                           ? signal * signal / 3
                           : (std::exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12;
  return 1000 * std::pow(scene, 1.2) / kWhite;
}

// Leaves the mid-tones alone and bends everything brighter towards 1.
double roll_off(double light) {
  constexpr double kKnee = 0.5;
  const double excess = (light - kKnee) / (1 - kKnee);
  return excess <= 0 ? light : kKnee + (1 - kKnee) * excess / (1 + excess);
}

cmsToneCurve* make_curve(ColourProfile::Transfer transfer) {
  if (transfer == ColourProfile::Transfer::srgb) {
    const std::array parameters{2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045};
    return cmsBuildParametricToneCurve(nullptr, 4, parameters.data());
  }
  std::array<float, 256> table{};
  for (std::size_t i = 0; i < table.size(); ++i) {
    table[i] = static_cast<float>(roll_off(hdr_light(i / 255.0, transfer)));
  }
  return cmsBuildTabulatedToneCurveFloat(nullptr, table.size(), table.data());
}

}  // namespace

ColourProfile::ColourProfile(std::span<const std::uint8_t> icc, int channels)
    : channels_(channels) {
  if (icc.empty()) return;
  // A camera writes one profile into every file, and a transform takes milliseconds to build.
  thread_local std::map<std::uint64_t, Transform> known;
  if (known.size() > 16) known.clear();
  const std::uint64_t key = checksum(std::as_bytes(icc), channels);
  if (!known.contains(key)) {
    const Profile profile(cmsOpenProfileFromMem(icc.data(), icc.size()), cmsCloseProfile);
    known.emplace(key, make_transform(profile, channels));
  }
  transform_ = known.at(key);
}

ColourProfile::ColourProfile(const Primaries& primaries, Transfer transfer) {
  const auto point = [&](int i) { return cmsCIExyY{primaries[2 * i], primaries[2 * i + 1], 1}; };
  const cmsCIExyYTRIPLE corners{point(0), point(1), point(2)};
  const cmsCIExyY white = point(3);
  const std::unique_ptr<cmsToneCurve, decltype(&cmsFreeToneCurve)> curve(make_curve(transfer),
                                                                         cmsFreeToneCurve);
  if (!curve) throw std::bad_alloc();
  const std::array curves{curve.get(), curve.get(), curve.get()};
  transform_ =
      make_transform({cmsCreateRGBProfile(&white, &corners, curves.data()), cmsCloseProfile}, 3);
}

void ColourProfile::to_srgb(Image& image) const {
  if (!transform_ || channels_ == 4) return;
  if (channels_ == 3) {
    cmsDoTransform(transform_.get(), image.rgb.data(), image.rgb.data(), image.size.area());
    return;
  }
  std::array<std::uint8_t, 256> greys{};
  for (std::size_t i = 0; i < greys.size(); ++i) greys[i] = i;
  std::array<std::uint8_t, 3 * 256> shown{};
  cmsDoTransform(transform_.get(), greys.data(), shown.data(), greys.size());
  for (std::uint8_t& value : image.rgb) value = shown[3 * value + 1];
}

void ColourProfile::from_cmyk(const std::uint8_t* cmyk, std::size_t pixels,
                              std::uint8_t* rgb) const {
  if (transform_) {
    cmsDoTransform(transform_.get(), cmyk, rgb, pixels);
    return;
  }
  for (std::size_t i = 0; i < pixels; ++i, cmyk += 4) {
    for (int c = 0; c < 3; ++c) *rgb++ = ((255 - cmyk[c]) * (255 - cmyk[3]) + 127) / 255;
  }
}

}  // namespace quadrat::media
