#pragma once

// Include before Highway. The kernels are written for vectors of four or eight floats, so they are built for the
// baseline and for AVX2 or NEON; the best that the processor has is chosen at run time.
#define HWY_DISABLED_TARGETS                                                                                           \
    (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3 | HWY_AVX3_DL | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2 | HWY_ALL_SVE | HWY_RVV)
