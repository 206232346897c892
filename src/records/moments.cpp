#include "records/moments.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace quadrat {
namespace {

// A packed moment is its time, the size of a step, and the number of steps for each value.
constexpr std::size_t kStepAt = sizeof(double) / sizeof(float);
constexpr std::size_t kCodesAt = kStepAt + 1;
constexpr float kMostSteps = 127;

std::size_t words_for(std::size_t dim) {
  return kCodesAt + (dim + sizeof(float) - 1) / sizeof(float);
}

}  // namespace

std::vector<float> pack_moments(std::span<const Moment> moments, std::span<const float> key) {
  std::vector<float> packed(moments.size() * words_for(key.size()));
  float* record = packed.data();
  for (const auto& [time, vector] : moments) {
    float step = 0;
    for (std::size_t i = 0; i < key.size(); ++i) {
      step = std::max(step, std::abs(vector[i] - key[i]) / kMostSteps);
    }
    std::memcpy(record, &time, sizeof time);
    record[kStepAt] = step;
    auto* codes = reinterpret_cast<unsigned char*>(record + kCodesAt);
    for (std::size_t i = 0; i < key.size() && step > 0; ++i) {
      codes[i] = static_cast<unsigned char>(std::lrint((vector[i] - key[i]) / step));
    }
    record += words_for(key.size());
  }
  return packed;
}

std::vector<Moment> unpack_moments(std::span<const float> packed, std::span<const float> key) {
  std::vector<Moment> moments(packed.size() / words_for(key.size()));
  const float* record = packed.data();
  for (auto& [time, vector] : moments) {
    std::memcpy(&time, record, sizeof time);
    const float step = record[kStepAt];
    const auto* codes = reinterpret_cast<const unsigned char*>(record + kCodesAt);
    vector.resize(key.size());
    std::ranges::transform(key, std::span(codes, key.size()), vector.begin(),
                           [step](float value, unsigned char code) {
                             return value + step * static_cast<std::int8_t>(code);
                           });
    record += words_for(key.size());
  }
  return moments;
}

}  // namespace quadrat
