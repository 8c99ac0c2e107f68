// Matrices in shared memory, and the copies that fill them in the background.
#pragma once

#include "population/cuda/fragment.cuh"

namespace neurowordle::cuda {

constexpr int kChunkBytes = sizeof(uint4);

// 64 rows of 64 halves: the right operand of a product. Each row's 16-byte chunks are shuffled, so
// that a column of them spans every bank. Hopper's products know this layout as the 128-byte
// swizzle.
struct SharedTile {
  uint4 chunks[kTile][kGroups];

  __device__ uint4* chunk(int row, int group) { return &chunks[row][group ^ row % 8]; }
  __device__ const uint4* chunk(int row, int group) const { return &chunks[row][group ^ row % 8]; }
};

using TilePair = SharedTile[2];

constexpr int kTileAlignment = 1024;  // in shared memory, for the swizzle

__device__ inline uint32_t shared_address(const void* pointer) {
  return uint32_t(__cvta_generic_to_shared(pointer));
}

__device__ inline void start_chunk_copy(uint32_t shared, const void* global) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared), "l"(global) : "memory");
}

// The whole block starts to fill a pair of tiles from a pair in global memory.
template <int Threads>
__device__ void start_copy(TilePair& shared, const SharedTile* global) {
  // A warp's chunks lie together, so that one address serves them all.
  constexpr int kEach = 2 * kTile * kGroups / Threads;
  const int first = (threadIdx.x - lane()) * kEach + lane();
  const uint32_t to = shared_address(shared) + first * kChunkBytes;
  const uint4* from = reinterpret_cast<const uint4*>(global) + first;
#pragma unroll
  for (int i = 0; i < kEach * kWarpSize; i += kWarpSize)
    start_chunk_copy(to + i * kChunkBytes, from + i);
}

// Or from two matrices, `second` bytes apart, whose rows lie `stride` bytes apart.
template <int Threads>
__device__ void start_copy(TilePair& shared, const Half* global, uint32_t second, uint32_t stride) {
  constexpr int kRows = Threads / kGroups;  // at a time: a multiple of 8, so the shuffle repeats
  const uint32_t row = threadIdx.x / kGroups, group = threadIdx.x % kGroups;
  const char* from = reinterpret_cast<const char*>(global) + (row * stride + group * kChunkBytes);
  const uint32_t to = shared_address(shared[0].chunk(row, group));
#pragma unroll
  for (int first = 0; first < kTile; first += kRows, from += kRows * stride) {
    start_chunk_copy(to + first * kGroups * kChunkBytes, from);
    start_chunk_copy(to + first * kGroups * kChunkBytes + sizeof(SharedTile), from + second);
  }
}

__device__ inline void close_copy_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }

// Returns when the block's copies have landed, but for each thread's latest `Pending` groups.
template <int Pending>
__device__ void await_copies() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // its products read by another road
#endif
  // Unlike __syncthreads(), this lets warps arrive from different places in the code.
  asm volatile("barrier.sync 0;" ::: "memory");
}

}  // namespace neurowordle::cuda
