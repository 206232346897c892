#include "methods/copies/sound.h"

#include <algorithm>

namespace quadrat::copies {
namespace {

constexpr int kSamplesAMoment = Sound::kSampleRate / 4;
constexpr float kInaudible = 1e-6F;  // -60 dB
constexpr float kTolerance = 2.2F;   // a bang may fall half into each of two moments
constexpr double kSameSize = 0.9;

bool has_more(std::span<const Sound> own, std::span<const Sound> others) {
  return std::ranges::any_of(own, [&](const Sound& track) {
    return !track.is_silent() && std::ranges::none_of(others, [&](const Sound& other) {
      return other.digest == track.digest ||
             (other.channels >= track.channels && other.bytes >= kSameSize * track.bytes &&
              other.sounds_like(track));
    });
  });
}

}  // namespace

void Sound::listen(std::span<const float> samples) {
  for (const float sample : samples) {
    if (samples_++ % kSamplesAMoment == 0) moments_.emplace_back();
    moments_.back().level += sample * sample / kSamplesAMoment;
    moments_.back().change += (sample - last_) * (sample - last_) / kSamplesAMoment;
    last_ = sample;
  }
}

// A track that could not be decoded is not known to be silent.
bool Sound::is_silent() const {
  return !moments_.empty() &&
         std::ranges::all_of(moments_, [](Moment moment) { return moment.level < kInaudible; });
}

bool Sound::sounds_like(const Sound& other) const {
  return !moments_.empty() && !other.moments_.empty() && is_within(other) && other.is_within(*this);
}

// Encoders delay the sound a little, which moves some of each moment into the next.
bool Sound::is_within(const Sound& other) const {
  const auto loudest_around = [&](std::size_t moment, float Moment::* measure) {
    float loudest = 0;
    for (std::size_t i = std::max<std::size_t>(moment, 1) - 1;
         i < std::min(moment + 2, other.moments_.size()); ++i) {
      loudest = std::max(loudest, other.moments_[i].*measure);
    }
    return loudest;
  };
  for (std::size_t i = 0; i < moments_.size(); ++i) {
    for (const auto measure : {&Moment::level, &Moment::change}) {
      if (moments_[i].*measure > kTolerance * loudest_around(i, measure) + kInaudible) return false;
    }
  }
  return true;
}

Balance weigh(std::span<const Sound> first, std::span<const Sound> second) {
  Balance balance;
  if (has_more(first, second)) balance.first.insert(Merit::sound);
  if (has_more(second, first)) balance.second.insert(Merit::sound);
  return balance;
}

}  // namespace quadrat::copies
