// A ring of stages in shared memory, through which pairs of tiles stream past a whole block.
//
// TileRing<Threads, Stages, Source> ring(shared, source)
//   Starts the first copies. Some or all of the threads ask their own copy of the source for more:
//   if it has_more(), it is to fetch(delivery) one pair, and then to advance().
// ring.acquire(), ring.refill(), ring.release()
//   Every warp calls these in order for every pair. The first waits for the pair, which is good
//   until the last. refill() starts another copy, and belongs where the warp would wait anyway.
//
// Hopper's copy engine fills the stages, and lets the warps drift apart. On other GPUs all threads
// copy, and meet at a barrier for each pair.
#pragma once

#ifdef __CUDA_ARCH_FEAT_SM90_ALL
#include "population/cuda/tile_ring_by_engine.cuh"
#else
#include "population/cuda/tile_ring_by_threads.cuh"
#endif

namespace neurowordle::cuda {

// What a warp with nothing to multiply does instead.
template <typename Ring>
__device__ void skip_pairs(Ring& ring, int count) {
#pragma unroll 1
  for (int pair = 0; pair < count; ++pair) {
    ring.acquire();
    ring.refill();
    ring.release();
  }
}

}  // namespace neurowordle::cuda
