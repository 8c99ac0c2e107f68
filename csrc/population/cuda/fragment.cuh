// Matrices in a warp's registers, laid out as the tensor cores want them.
//
// A warp is eight quads of four lanes. Of 16 rows, quad q holds rows q and q + 8; of every group of
// eight columns, lane i of the quad holds columns 2i and 2i + 1.
#pragma once

#include <cuda_fp16.h>

#include "common/fixed_array.hpp"
#include "common/half.hpp"

namespace neurowordle::cuda {

constexpr int kWarpSize = 32;
constexpr unsigned kWholeWarp = 0xffffffff;

__device__ inline int lane() { return threadIdx.x % kWarpSize; }
__device__ inline int quad() { return lane() / 4; }
__device__ inline int lane_in_quad() { return threadIdx.x % 4; }

__device__ inline uint32_t or_in_warp(uint32_t bits) {
#if __CUDA_ARCH__ >= 800
  return __reduce_or_sync(kWholeWarp, bits);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    bits |= __shfl_xor_sync(kWholeWarp, bits, distance);
  }
  return bits;
#endif
}

__device__ inline uint32_t min_in_warp(uint32_t value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_min_sync(kWholeWarp, value);
#else
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value = min(value, __shfl_xor_sync(kWholeWarp, value, distance));
  }
  return value;
#endif
}

template <typename T>
__device__ T sum_in_warp(T value) {
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
  return value;
}

// A value that the whole warp agrees on, moved to a register that its lanes share.
__device__ inline int uniform(int value) { return or_in_warp(value); }

constexpr int kFragmentRows = 16;
constexpr int kTile = 64;           // the width of every matrix
constexpr int kGroups = kTile / 8;  // of columns
constexpr int kSteps = kTile / 16;  // one instruction multiplies over 16 columns

// One row of a Fragment in global memory, ordered so that each lane moves 16 bytes at a time.
struct StoredRow {
  uint4 parts[2][4];
};

// What one lane holds of a row: a pair of values from each group.
using LaneRow = FixedArray<uint32_t, kGroups>;

__device__ inline LaneRow lane_part(const StoredRow& row) {
  return bit_cast<LaneRow>(
      FixedArray<uint4, 2>{{row.parts[0][lane_in_quad()], row.parts[1][lane_in_quad()]}});
}

// 16 rows of 64 halves: the left operand of a product.
struct Fragment {
  using Step = FixedArray<uint32_t, 4>;
  Step pairs[kSteps];

  template <typename Pair>
  __device__ __forceinline__ static Fragment of(const Pair& pair) {
    Fragment fragment;
#pragma unroll
    for (int i = 0; i < 2 * kGroups; ++i) fragment.pair(i % 2, i / 2) = pair(i % 2, i / 2);
    return fragment;
  }

  __device__ __forceinline__ static Fragment of(const LaneRow& upper, const LaneRow& lower) {
    return of([&](int half, int group) { return half ? lower[group] : upper[group]; });
  }

  // The lane's two values in row quad() + 8 * half.
  __device__ uint32_t& pair(int half, int group) {
    return pairs[group / 2][half + 2 * (group % 2)];
  }

  // Has the compiler finish the fragment here, by a shuffle that moves nothing. Left alone, it
  // keeps the ingredients, which take more registers, or it assembles them anew for every product.
  __device__ void settle() {
#pragma unroll
    for (auto& step : pairs) {
#pragma unroll
      for (uint32_t& pair : step) pair = __shfl_sync(kWholeWarp, pair, lane());
    }
  }

  __device__ void store_row(int half, StoredRow& row) const {
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      row.parts[part][lane_in_quad()] = {pairs[2 * part][half], pairs[2 * part][half + 2],
                                         pairs[2 * part + 1][half], pairs[2 * part + 1][half + 2]};
    }
  }
};

// 16 rows of 64 floats: the result of a product.
struct Sums {
  float values[kGroups][4];

  // One of the lane's two values in row quad() + 8 * half.
  __device__ float& at(int half, int group, int i) { return values[group][2 * half + i]; }
};

// sums[16 x 8] += left[16 x 16] * right[16 x 8]
__device__ inline void multiply_add(float (&sums)[4], const Fragment::Step& left,
                                    uint32_t right_low, uint32_t right_high) {
#if __CUDA_ARCH__ >= 800
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
      "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(left[0]), "r"(left[1]), "r"(left[2]), "r"(left[3]), "r"(right_low), "r"(right_high));
#else
  for (int half = 0; half < 2; ++half) {  // Turing multiplies over eight columns at a time
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 "
        "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
        : "r"(left[2 * half]), "r"(left[2 * half + 1]), "r"(half ? right_high : right_low));
  }
#endif
}

}  // namespace neurowordle::cuda
