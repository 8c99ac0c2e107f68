// The matrix products that the kernels are made of: fp16 operands, fp32 sums. Every GPU from
// sm_75 can do them a warp at a time, and code built for sm_90a does them four warps at a time.
//
// kProductThreads
//   So many neighbouring threads must call a product together.
// add_wide_product<Steps>(sums, input, weights)
//   sums[i] += input * weights[i], over the first 16 * Steps inputs. A tile has a row for each.
// add_tall_product(sums, first, second, weights)
//   sums += first * weights[0] + second * weights[1]
// HeldRows(rows, shared).dot_products<AtOnce>(vectors, use)
//   Calls use(tile, i, rows[i] * transpose(vectors[tile])) for two tiles and two fragments. Each
//   fragment gets its tiles in order. AtOnce says for how many `use` leaves registers.
//
// Each takes its `weights` or `vectors` as the next pair of a TileRing.
#pragma once

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "population/cuda/products_by_warpgroup.cuh"
#else
#include "population/cuda/products_by_warp.cuh"
#endif

namespace neurowordle::cuda {

// The first of the threads that multiply together. The shuffle shows the compiler that a warp
// agrees on it; otherwise it would wait for each instruction of a product before it starts the
// next.
__device__ inline int product_leader() {
  return __shfl_sync(kWholeWarp, int(threadIdx.x / kProductThreads * kProductThreads), 0);
}

}  // namespace neurowordle::cuda
