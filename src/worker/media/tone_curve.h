#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace quadrat::media {

// The kinds of values that have a curve of their own.
enum class Convention : std::uint8_t {
  colour_integers,
  reflectance,  // three bands from 0 to 1
  counts,       // the same times 10,000
  grey_integers,
  grey_floats,
  fractions,   // one scaled band from -1 to 1
  quantities,  // one scaled band of temperatures or elevations
};

// How measurements become grey levels. No curve is fitted to a file's values, so the same ground
// looks the same in every scene of a sensor and a flat scene stays flat.
class ToneCurve {
 public:
  // A straight line from black to white.
  ToneCurve(double black, double white);

  static ToneCurve standard(Convention convention);

  // NaN becomes black.
  std::uint8_t operator()(float value) const;

  // As recorded in MediaInfo::rendering.
  const std::string& name() const { return name_; }

  struct Knot {
    double value;
    double grey;
  };

 private:
  ToneCurve(std::string name, std::span<const Knot> knots, double unit = 1);

  std::string name_;
  std::vector<Knot> knots_;  // ascending in value; joined by straight lines
};

}  // namespace quadrat::media
