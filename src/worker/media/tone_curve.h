#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace quadrat::media {

// How measurements become grey levels. A curve never depends on a file's values, so the same ground
// looks the same in every scene of a sensor and a flat scene stays flat.
class ToneCurve {
 public:
  // A straight line from black to white.
  ToneCurve(double black, double white);

  // A fixed curve that gives every common kind of data a share of the greys.
  static ToneCurve standard(bool is_float, bool is_colour);

  // NaN becomes black.
  std::uint8_t operator()(float value) const;

  // As recorded in MediaInfo::rendering.
  const std::string& name() const { return name_; }

  struct Knot {
    double value;
    double grey;
  };

 private:
  ToneCurve(std::string name, std::span<const Knot> knots);

  std::string name_;
  std::vector<Knot> knots_;  // ascending in value; joined by straight lines
};

}  // namespace quadrat::media
