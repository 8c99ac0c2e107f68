// One register of bytes, as wide as the flags that this file is compiled with allow.
#pragma once

#if defined(NEUROWORDLE_SIMD_avx512) || defined(NEUROWORDLE_SIMD_avx2)
#include <immintrin.h>
#endif

#include <cstdint>
#include <cstring>

#include "common/host_device.hpp"

namespace neurowordle::solver::NEUROWORDLE_SIMD {

#if defined(NEUROWORDLE_SIMD_avx512)
constexpr int kLanes = 64;
#elif defined(NEUROWORDLE_SIMD_avx2)
constexpr int kLanes = 32;
#else
constexpr int kLanes = 16;
#endif

using Bytes = uint8_t __attribute__((vector_size(kLanes)));
using Ints = int32_t __attribute__((vector_size(kLanes)));
constexpr int kIntLanes = kLanes / 4;

NW_INLINE Bytes broadcast(int value) { return Bytes{} + uint8_t(value); }
NW_INLINE Bytes min(Bytes a, Bytes b) { return a < b ? a : b; }
NW_INLINE Bytes max(Bytes a, Bytes b) { return a > b ? a : b; }

NW_INLINE Bytes load(const uint8_t* values) {
  Bytes loaded;
  memcpy(&loaded, values, sizeof loaded);
  return loaded;
}

NW_INLINE void store(Bytes values, uint8_t* to) { memcpy(to, &values, sizeof values); }

// Adds one in the lanes where a equals b. With mask registers that is a masked addition, and
// without them a comparison gives -1.
NW_INLINE Bytes count_equal(Bytes counts, Bytes a, Bytes b) {
#if defined(NEUROWORDLE_SIMD_avx512)
  return a == b ? counts + 1 : counts;
#else
  return counts - Bytes(a == b);
#endif
}

// One bit for each lane in which a exceeds b.
NW_INLINE uint64_t lanes_above(Bytes a, Bytes b) {
#if defined(NEUROWORDLE_SIMD_avx512)
  return _mm512_cmpgt_epu8_mask(__m512i(a), __m512i(b));
#elif defined(NEUROWORDLE_SIMD_avx2)
  return uint32_t(_mm256_movemask_epi8(__m256i(a > b)));
#else
  const Bytes above = Bytes(a > b);
  uint64_t halves[2], lanes = 0;
  memcpy(halves, &above, sizeof halves);
  if ((halves[0] | halves[1]) == 0) return 0;
  for (int lane = 0; lane < kLanes; ++lane) lanes |= uint64_t(above[lane] & 1) << lane;
  return lanes;
#endif
}

NW_INLINE uint64_t lanes_above(Ints a, Ints b) {
#if defined(NEUROWORDLE_SIMD_avx512)
  return _mm512_cmpgt_epi32_mask(__m512i(a), __m512i(b));
#elif defined(NEUROWORDLE_SIMD_avx2)
  return uint32_t(_mm256_movemask_ps(__m256(a > b)));
#else
  const Ints bits = (a > b) & Ints{1, 2, 4, 8};
  return uint32_t(bits[0] | bits[1] | bits[2] | bits[3]);
#endif
}

NW_INLINE Bytes count_bits(Bytes bits) {
  bits -= (bits >> 1) & 0x55;
  bits = (bits & 0x33) + ((bits >> 2) & 0x33);
  return (bits + (bits >> 4)) & 0x0f;
}

}  // namespace neurowordle::solver::NEUROWORDLE_SIMD
