// Counter-based random numbers: a value depends on its coordinates, never on who computes it.
#pragma once

#include <cmath>
#include <cstdint>

#include "common/fixed_array.hpp"

namespace neurowordle {

using RandomBits = FixedArray<uint32_t, 4>;

struct WideProduct {
  uint32_t low, high;
};

NW_INLINE WideProduct multiply_wide(uint32_t a, uint32_t b) {
#ifdef __CUDA_ARCH__
  WideProduct product;  // from the C++ below, nvcc makes a second instruction that adds zero
  asm("{ .reg .b64 wide; mul.wide.u32 wide, %2, %3; mov.b64 {%0, %1}, wide; }"
      : "=r"(product.low), "=r"(product.high)
      : "r"(a), "r"(b));
  return product;
#else
  const uint64_t product = uint64_t{a} * b;
  return {uint32_t(product), uint32_t(product >> 32)};
#endif
}

// Philox4x32-10, the generator of Salmon, Moraes, Dror and Shaw.
NW_INLINE RandomBits philox(RandomBits counter, uint64_t key) {
  uint32_t a = counter[0], b = counter[1], c = counter[2], d = counter[3];
  uint32_t key_low = uint32_t(key), key_high = uint32_t(key >> 32);
  for (int round = 0; round < 10; ++round) {
    const WideProduct first = multiply_wide(0xd2511f53, a), second = multiply_wide(0xcd9e8d57, c);
    a = second.high ^ b ^ key_low;
    b = second.low;
    c = first.high ^ d ^ key_high;
    d = first.low;
    key_low += 0x9e3779b9;
    key_high += 0xbb67ae85;
  }
  return {{a, b, c, d}};
}

constexpr float kTwoPi = 6.28318530718f;

// Box-Muller turns 32 bits into two normal values: the low half sets a radius, the high an angle.
NW_INLINE float radius_uniform(uint32_t bits) {
  return float(int(bits & 0xffff)) * 0x1p-16f + 0x1p-17f;
}
NW_INLINE float angle_in_turns(uint32_t bits) {
  return float(int(bits >> 16)) * 0x1p-16f + (0x1p-17f - 0.5f);
}

// An endless sequence of standard normal values, drawn eight to a group.
struct NoiseStream {
  static constexpr int kGroupSize = 8;

  uint64_t seed;
  uint64_t generation;
  uint32_t stream;

  NW_INLINE RandomBits group(uint32_t index) const {
    return philox({{index, stream, uint32_t(generation), uint32_t(generation >> 32)}}, seed);
  }

  // The plain definition; the back ends compute the same values with faster functions.
  NW_INLINE float normal(uint32_t index) const {
    const uint32_t bits = group(index / kGroupSize)[index % kGroupSize / 2];
    const float radius = sqrtf(-2 * logf(radius_uniform(bits)));
    const float angle = kTwoPi * angle_in_turns(bits);
    return radius * (index % 2 == 0 ? cosf(angle) : sinf(angle));
  }
};

}  // namespace neurowordle
