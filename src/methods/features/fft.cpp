#include "methods/features/fft.h"

#include <bit>
#include <numbers>

#include "base/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/fft.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

using Twiddles = std::span<const std::complex<float>>;

HWY_INLINE Complex repeated(std::complex<float> a) { return {all(a.real()), all(a.imag())}; }

struct Cells {
  float* HWY_RESTRICT real;
  float* HWY_RESTRICT imag;

  HWY_INLINE Complex get(int at) const { return {load(real + at), load(imag + at)}; }
  HWY_INLINE void set(int at, Complex value) const {
    store(value.real, real + at);
    store(value.imag, imag + at);
  }
};

// Makes transforms of length 2 from neighbouring rows.
void join_pairs(Cells cells, int side) {
  for (int row = 0; row < side * side; row += 2 * side) {
    for (int at = row; at < row + side; at += kLanes) {
      const Complex a = cells.get(at);
      const Complex b = cells.get(at + side);
      cells.set(at, plus(a, b));
      cells.set(at + side, minus(a, b));
    }
  }
}

// Joins each four transforms of the given length into one, by decimation in time.
void join_fours(Cells cells, int side, int length, Twiddles twiddles) {
  const int gap = length * side;
  const int turn = side / (4 * length);
  for (int k = 0; k < length; ++k) {
    const Complex once = repeated(twiddles[k * turn]);
    const Complex twice = repeated(twiddles[2 * k * turn]);
    const Complex thrice = repeated(twiddles[3 * k * turn]);
    for (int row = k * side; row < side * side; row += 4 * gap) {
      for (int at = row; at < row + side; at += kLanes) {
        const Complex a = cells.get(at);
        const Complex b = times(cells.get(at + gap), twice);
        const Complex c = times(cells.get(at + 2 * gap), once);
        const Complex d = times(cells.get(at + 3 * gap), thrice);
        const Complex even = minus(a, b);
        const Complex odd = minus(c, d);
        cells.set(at, plus(plus(a, b), plus(c, d)));
        cells.set(at + gap, {even.real + odd.imag, even.imag - odd.real});
        cells.set(at + 2 * gap, minus(plus(a, b), plus(c, d)));
        cells.set(at + 3 * gap, {even.real - odd.imag, even.imag + odd.real});
      }
    }
  }
}

void transform_columns(ComplexPlane& plane, Twiddles twiddles) {
  const Cells cells{plane.real.data(), plane.imag.data()};
  const int side = plane.real.width();
  int length = 1;
  if (std::countr_zero(static_cast<unsigned>(side)) % 2 == 1) {
    join_pairs(cells, side);
    length = 2;
  }
  for (; length < side; length *= 4) join_fours(cells, side, length, twiddles);
}

void transform_square(const Fft& fft, Twiddles twiddles, ComplexPlane& input,
                      ComplexPlane& output) {
  transform_columns(input, twiddles);
  transpose(input.real, [&](int x) { return output.real.row(fft.slot(x)); });
  transpose(input.imag, [&](int x) { return output.imag.row(fft.slot(x)); });
  transform_columns(output, twiddles);
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(transform_square);

Fft::Fft(int side) : slots_(side), twiddles_(side) {
  for (int i = 0; i < side; ++i) {
    slots_[i] = slots_[i / 2] / 2 + i % 2 * (side / 2);  // i with its bits reversed
    twiddles_[i] = std::complex<float>(std::polar(1.0, -2 * std::numbers::pi * i / side));
  }
}

void Fft::transform(ComplexPlane& input, ComplexPlane& output) const {
  HWY_DYNAMIC_DISPATCH(transform_square)(*this, twiddles_, input, output);
}

}  // namespace quadrat::features
#endif
