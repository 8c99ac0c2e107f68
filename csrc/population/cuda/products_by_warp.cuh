// products.cuh with mma.sync. Each warp loads the right operand into its own registers.
#pragma once

#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

constexpr int kProductThreads = kWarpSize;

// Loads four 8 x 8 matrices. Lane i points to row i % 8 of matrix i / 8.
__device__ inline uint4 load_matrices(const uint4* row) {
  uint4 matrices;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(matrices.x), "=r"(matrices.y), "=r"(matrices.z), "=r"(matrices.w)
               : "r"(shared_address(row))
               : "memory");
  return matrices;
}

__device__ inline uint4 load_matrices_transposed(const uint4* row) {
  uint4 matrices;
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(matrices.x), "=r"(matrices.y), "=r"(matrices.z), "=r"(matrices.w)
               : "r"(shared_address(row))
               : "memory");
  return matrices;
}

template <int Steps>
__device__ __forceinline__ void add_product(Sums& sums, const Fragment& input,
                                            const SharedTile& weights) {
#pragma unroll
  for (int step = 0; step < Steps; ++step) {
#pragma unroll
    for (int group = 0; group < kGroups; group += 2) {
      const uint4 right =
          load_matrices_transposed(weights.chunk(16 * step + lane() % 16, group + lane() / 16));
      multiply_add(sums.values[group], input.pairs[step], right.x, right.y);
      multiply_add(sums.values[group + 1], input.pairs[step], right.z, right.w);
    }
  }
}

template <int Steps, typename Ring>
__device__ __forceinline__ void add_wide_product(Sums (&sums)[2], const Fragment& input,
                                                 Ring& ring) {
  const TilePair& weights = ring.acquire();
  add_product<Steps>(sums[0], input, weights[0]);
  add_product<Steps>(sums[1], input, weights[1]);
}

template <typename Ring>
__device__ __forceinline__ void add_tall_product(Sums& sums, const Fragment& first,
                                                 const Fragment& second, Ring& ring) {
  const TilePair& weights = ring.acquire();
  add_product<kSteps>(sums, first, weights[0]);
  add_product<kSteps>(sums, second, weights[1]);
}

template <int Threads>
class HeldRows {
 public:
  struct Shared {};

  __device__ HeldRows(const Fragment (&rows)[2], Shared&) : rows_{rows[0], rows[1]} {
    for (Fragment& fragment : rows_) fragment.settle();
  }

  // Two fragments at once load the vectors half as often, but leave few registers to `use`.
  template <int AtOnce, typename Ring, typename Use>
  __device__ __forceinline__ void dot_products(Ring& ring, const Use& use) const {
    const TilePair& vectors = ring.acquire();
#pragma unroll
    for (int job = 0; job < 4; job += AtOnce) {
      const int tile = job / 2, first = job % 2;
      Sums sums[AtOnce] = {};
#pragma unroll
      for (int group = 0; group < kGroups; ++group) {
#pragma unroll
        for (int step = 0; step < kSteps; step += 2) {
          const uint4 right =
              load_matrices(vectors[tile].chunk(8 * group + lane() % 8, 2 * step + lane() / 8));
#pragma unroll
          for (int i = 0; i < AtOnce; ++i) {
            multiply_add(sums[i].values[group], rows_[first + i].pairs[step], right.x, right.y);
            multiply_add(sums[i].values[group], rows_[first + i].pairs[step + 1], right.z, right.w);
          }
        }
      }
#pragma unroll
      for (int i = 0; i < AtOnce; ++i) use(tile, first + i, sums[i]);
    }
  }

 private:
  Fragment rows_[2];
};

}  // namespace neurowordle::cuda
