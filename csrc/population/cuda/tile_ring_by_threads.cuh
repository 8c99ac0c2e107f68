// tile_ring.cuh with cp.async, or on Turing, which lacks it, with plain loads and stores.
#pragma once

#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

// The whole block starts to fill one stage.
template <int Threads>
struct Delivery {
  TilePair& stage;

  // From a pair of tiles in global memory.
  __device__ void copy(const SharedTile* global) const {
    // A warp's chunks lie together, so that one address serves them all.
    constexpr int kEach = 2 * kTile * kGroups / Threads;
    const int first = (threadIdx.x - lane()) * kEach + lane();
    uint4* to = reinterpret_cast<uint4*>(stage) + first;
    const uint4* from = reinterpret_cast<const uint4*>(global) + first;
#pragma unroll
    for (int i = 0; i < kEach * kWarpSize; i += kWarpSize) start_chunk_copy(to + i, from + i);
  }

  // From two matrices, `second` bytes apart, whose rows lie `stride` bytes apart.
  __device__ void copy(const Half* global, uint32_t second, uint32_t stride) const {
    constexpr int kRows = Threads / kGroups;  // at a time: a multiple of 8, so the shuffle repeats
    const uint32_t row = threadIdx.x / kGroups, group = threadIdx.x % kGroups;
    const char* from = reinterpret_cast<const char*>(global) + (row * stride + group * kChunkBytes);
    uint4* to = stage[0].chunk(row, group);
#pragma unroll
    for (int first = 0; first < kTile; first += kRows, from += kRows * stride) {
      start_chunk_copy(to + first * kGroups, from);
      start_chunk_copy(to + (first + kTile) * kGroups, from + second);
    }
  }
};

template <int Stages>
struct RingStages {
  alignas(kTileAlignment) TilePair pairs[Stages];
};

template <int Threads, int Stages, typename Source>
class TileRing {
 public:
  __device__ TileRing(RingStages<Stages>& shared, const Source& source)
      : shared_(shared), source_(source) {
    for (int pair = 0; pair < Stages - 1; ++pair) fetch(pair);
  }

  __device__ const TilePair& acquire() {
    await_own_copies<Stages - 2>();
    // Unlike __syncthreads(), this lets warps arrive from different places in the code.
    asm volatile("barrier.sync 0;" ::: "memory");
    fetch(used_ + Stages - 1);
    return shared_.pairs[used_++ % Stages];
  }

  // The next acquire() does the work of both.
  __device__ void refill() {}
  __device__ void release() {}

 private:
  __device__ void fetch(unsigned pair) {
    if (source_.has_more()) {
      source_.fetch(Delivery<Threads>{shared_.pairs[pair % Stages]});
      source_.advance();
    }
    close_copy_group();
  }

  RingStages<Stages>& shared_;
  Source source_;
  unsigned used_ = 0;
};

}  // namespace neurowordle::cuda
