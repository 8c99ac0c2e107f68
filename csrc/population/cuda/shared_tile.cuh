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

// How soon the L2 cache drops what Hopper's copy engine has read. The values are those of PTX's
// createpolicy.
enum class Eviction : uint64_t { kNormal = 0x1000000000000000, kFirst = 0x12f0000000000000 };

// Whether two blocks with so much shared memory fit the smallest multiprocessor that runs this
// code. From sm_80 on, the driver keeps 1 KB more for each block.
constexpr bool fits_twice(size_t bytes) {
#ifdef __CUDA_ARCH_FEAT_SM90_ALL
  return 2 * (bytes + 1024) <= 228 << 10;
#elif __CUDA_ARCH__ >= 800
  return 2 * (bytes + 1024) <= 100 << 10;  // an RTX card
#else
  return bytes <= 48 << 10;  // Turing has 64 KB, so there one block must do
#endif
}

__device__ inline uint32_t shared_address(const void* pointer) {
  return uint32_t(__cvta_generic_to_shared(pointer));
}

// The same object in shared memory. Otherwise the compiler works its address out anew at every use.
template <typename T>
__device__ T& with_uniform_address(T& shared) {
  return *static_cast<T*>(__cvta_shared_to_generic(uniform(shared_address(&shared))));
}

// A thread's copies land in groups. Turing has no copies in the background, so there they land at
// once.
__device__ inline void start_chunk_copy(uint4* shared, const void* global) {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(shared)),
               "l"(global)
               : "memory");
#else
  *shared = *static_cast<const uint4*>(global);
#endif
}

__device__ inline void close_copy_group() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.commit_group;" ::: "memory");
#endif
}

// Returns when the thread's copies have landed, but for its latest `Pending` groups.
template <int Pending>
__device__ void await_own_copies() {
#if __CUDA_ARCH__ >= 800
  asm volatile("cp.async.wait_group %0;" ::"n"(Pending) : "memory");
#endif
}

}  // namespace neurowordle::cuda
