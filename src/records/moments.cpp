#include "records/moments.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace quadrat {
namespace {

// A packed moment is its time, the size of a step, and the number of steps for each value.
constexpr std::size_t kStepAt = sizeof(double);
constexpr std::size_t kCodesAt = kStepAt + sizeof(float);
constexpr float kMostSteps = 127;

std::size_t bytes_for(std::size_t dim) { return kCodesAt + (dim + 3) / 4 * 4; }

}  // namespace

PackedMoments pack_moments(std::span<const Moment> moments, std::span<const float> key) {
  PackedMoments packed(moments.size() * bytes_for(key.size()));
  std::uint8_t* record = packed.data();
  for (const auto& [time, vector] : moments) {
    float step = 0;
    for (std::size_t i = 0; i < key.size(); ++i) {
      step = std::max(step, std::abs(vector[i] - key[i]) / kMostSteps);
    }
    std::memcpy(record, &time, sizeof time);
    std::memcpy(record + kStepAt, &step, sizeof step);
    for (std::size_t i = 0; i < key.size() && step > 0; ++i) {
      record[kCodesAt + i] = static_cast<std::uint8_t>(std::lrint((vector[i] - key[i]) / step));
    }
    record += bytes_for(key.size());
  }
  return packed;
}

std::vector<Moment> unpack_moments(const PackedMoments& packed, std::span<const float> key) {
  std::vector<Moment> moments(packed.size() / bytes_for(key.size()));
  const std::uint8_t* record = packed.data();
  for (auto& [time, vector] : moments) {
    float step = 0;
    std::memcpy(&time, record, sizeof time);
    std::memcpy(&step, record + kStepAt, sizeof step);
    vector.resize(key.size());
    std::ranges::transform(key, std::span(record + kCodesAt, key.size()), vector.begin(),
                           [step](float value, std::uint8_t code) {
                             return value + step * static_cast<std::int8_t>(code);
                           });
    record += bytes_for(key.size());
  }
  return moments;
}

}  // namespace quadrat
