#pragma once

// Comes before any Highway header that compiles kernels. Leaves AVX-512 with VNNI, AVX2, NEON and
// each platform's baseline. Vectors must have a fixed size.
#define HWY_DISABLED_TARGETS                                                                    \
  (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | \
   HWY_NEON_BF16 | HWY_RVV)
