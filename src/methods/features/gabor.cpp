#include "methods/features/gabor.h"

#include <algorithm>

#include "base/simd_targets.h"
#include "methods/features/gabor_bank.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "methods/features/gabor.cpp"
#include <hwy/foreach_target.h>

#include "methods/features/simd-inl.h"

HWY_BEFORE_NAMESPACE();
namespace quadrat::features::HWY_NAMESPACE {
namespace {

// The sum of each pixel's differences to its four neighbours, with every other sign changed, which
// moves zero frequency to the centre of the spectrum.
void write_laplacian(const Plane& grey, const Plane& coverage, const Fft& fft, Plane& out) {
  const Vector even_row = hn::OddEven(all(-1), all(1));
  for (int y = 0; y < grey.height(); ++y) {
    const Vector signs = y % 2 == 0 ? even_row : hn::Neg(even_row);
    for (int x = 0; x < grey.width(); x += kLanes) {
      const Neighbours d = differences(grey, coverage, x, y);
      store((d.left + d.right + d.up + d.down) * signs, out.row(fft.slot(y)) + x);
    }
  }
}

ComplexPlane laplacian_spectrum(const Plane& grey, const Plane& coverage, const Fft& fft) {
  ComplexPlane laplacian(fft.side());
  write_laplacian(grey, coverage, fft, laplacian.real);
  std::ranges::fill(laplacian.imag.values(), 0.0F);
  ComplexPlane spectrum(fft.side());
  fft.transform(laplacian, spectrum);
  return spectrum;
}

// Swaps the real and imaginary parts, which turns the transform that follows into its inverse.
void cut_band(const ComplexPlane& spectrum, const Band& band, const Fft& fft, ComplexPlane& out) {
  const int side = fft.side();
  for (int row = 0; row < side; ++row) {
    const float* gains = band.gains.row(row);
    const float* real = spectrum.real.row(band.row + row) + band.column;
    const float* imag = spectrum.imag.row(band.row + row) + band.column;
    float* out_real = out.real.row(fft.slot(row));
    float* out_imag = out.imag.row(fft.slot(row));
    for (int x = 0; x < side; x += kLanes) {
      const Vector gain = load(gains + x);
      store(gain * load(imag + x), out_real + x);
      store(gain * load(real + x), out_imag + x);
    }
  }
}

GaborMagnitudes filter(const Plane& grey, const Plane& coverage) {
  const GaborBank& bank = GaborBank::of_side(grey.width());
  const ComplexPlane spectrum = laplacian_spectrum(grey, coverage, bank.fft);
  GaborMagnitudes magnitudes;
  auto* next = magnitudes.data();
  for (const GaborScale& scale : bank.scales) {
    ComplexPlane passed(scale.fft.side());
    ComplexPlane response(scale.fft.side());
    for (const Band& band : scale.bands) {
      cut_band(spectrum, band, scale.fft, passed);
      scale.fft.transform(passed, response);
      *next++ = mapped(length, response.real, response.imag);
    }
  }
  return magnitudes;
}

}  // namespace
}  // namespace quadrat::features::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace quadrat::features {

HWY_EXPORT(filter);

GaborMagnitudes gabor_magnitudes(const Plane& grey, const Plane& coverage) {
  return HWY_DYNAMIC_DISPATCH(filter)(grey, coverage);
}

}  // namespace quadrat::features
#endif
