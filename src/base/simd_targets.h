#pragma once

// Comes before any Highway header that compiles kernels. Leaves AVX-512, AVX2, NEON and the
// baseline: the other targets would compile to the same float arithmetic.
#define HWY_DISABLED_TARGETS                                                                       \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_NEON_BF16 | HWY_RVV)
