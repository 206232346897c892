#pragma once

#include <complex>
#include <vector>

#include "methods/features/plane.h"

namespace quadrat::features {

struct ComplexPlane {
  explicit ComplexPlane(int side) : real(side), imag(side) {}

  Plane real;
  Plane imag;
};

// The discrete Fourier transform of a square whose side is a power of two, 16 or more. Columns are
// transformed side by side, one to a vector lane, and so need no shuffles.
class Fft {
 public:
  explicit Fft(int side);

  int side() const { return static_cast<int>(slots_.size()); }

  // Where row y of the input belongs: callers write it there, which saves a pass to reorder rows.
  int slot(int y) const { return slots_[y]; }

  // Overwrites `input`. The output is transposed, with its rows in their natural order.
  void transform(ComplexPlane& input, ComplexPlane& output) const;

 private:
  std::vector<int> slots_;
  std::vector<std::complex<float>> twiddles_;
};

}  // namespace quadrat::features
