#pragma once

#include <array>
#include <cstdint>

namespace quadrat::video {

// A frame reduced to a few thousand pixels: enough to tell how it differs from its neighbours.
class Glimpse {
 public:
  static constexpr int kWidth = 64;
  static constexpr int kHeight = 40;
  using Plane = std::array<std::uint8_t, kWidth * kHeight>;
  using Edges = std::array<std::int16_t, kWidth * kHeight>;
  static constexpr int kFlat = 128;  // in a pattern

  Glimpse() = default;
  Glimpse(const Plane& luma, const Plane& blue, const Plane& red);  // Y'CbCr, black at 16

  float contrast() const { return contrast_; }  // the standard deviation of luma
  float energy() const { return energy_; }      // the sum of the squared edges
  bool is_blank() const;                        // all black or all white

  // The mean absolute difference in grey levels, summed over the three planes.
  friend float difference(const Glimpse& a, const Glimpse& b);

  // What neither motion nor exposure explains: about 0.1 within a shot, 0.5 or more across a cut.
  friend float novelty(const Glimpse& a, const Glimpse& b);

  // How much of the picture has left its place, from 0 to about 0.7. It stays low while only a
  // minority of the picture moves, as before a fixed camera.
  friend float displacement(const Glimpse& a, const Glimpse& b);

  // The best fit of `middle` as a mixture of `a` and `b`, each moved to where `middle` shows it.
  struct Mixture {
    float share = 0;     // of `b`
    float residual = 1;  // what the fit leaves, relative to the difference between `a` and `b`
    float energy = 1;    // of the edges in `middle`, relative to the mean of `a` and `b`
    float kinship = 1;   // the correlation of `a` and `b`
  };
  friend Mixture as_mixture(const Glimpse& middle, const Glimpse& a, const Glimpse& b);

 private:
  Plane luma_{};
  Plane blue_{};
  Plane red_{};
  Edges edges_{};    // luma less its local mean
  Plane pattern_{};  // the edges at one strength whatever the exposure
  float brightness_ = 0;
  float contrast_ = 0;
  float energy_ = 0;
  float filled_ = 1;  // the fraction that is not black bars
};

}  // namespace quadrat::video
