// tile_ring.cuh with Hopper's copy engine, which the block's last warp drives.
#pragma once

#include <cuda.h>

#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

// A barrier in shared memory that counts arrivals, and the bytes of copies, in rounds.
class Gate {
 public:
  __device__ void set_up(int arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(address()), "r"(arrivals)
                 : "memory");
  }

  __device__ void arrive() {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(address()) : "memory");
  }

  __device__ void arrive_and_expect(int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(address()),
                 "r"(bytes)
                 : "memory");
  }

  // Waits for the end of the current round or the one before. Round -1 has always ended.
  __device__ void await(unsigned round) const {
    asm volatile(
        "{ .reg .pred ended;\n"
        "again:\n"
        "  mbarrier.try_wait.parity.shared::cta.b64 ended, [%0], %1;\n"
        "  @!ended bra again; }" ::"r"(address()),
        "r"(round % 2)
        : "memory");
  }

  __device__ uint32_t address() const { return shared_address(&state_); }

 private:
  uint64_t state_;
};

// One thread starts to fill one stage.
struct Delivery {
  TilePair& stage;
  Gate& filled;

  // From a pair of tiles in global memory.
  __device__ void copy(const SharedTile* global) const {
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" ::
            "r"(shared_address(stage)),
        "l"(global), "n"(sizeof(TilePair)), "r"(filled.address())
        : "memory");
  }

  // One of the two tiles, from one of a stack of matrices. What lies outside the matrix is zero.
  __device__ void copy(int tile, const CUtensorMap& stack, int matrix, int row, int column,
                       Eviction eviction) const {
    asm volatile(
        "cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes.L2::cache_"
        "hint "
        "[%0], [%1, {%2, %3, %4}], [%5], %6;" ::"r"(shared_address(&stage[tile])),
        "l"(&stack), "r"(column), "r"(row), "r"(matrix), "r"(filled.address()),
        "l"(uint64_t(eviction))
        : "memory");
  }
};

template <int Stages>
struct RingStages {
  alignas(kTileAlignment) TilePair pairs[Stages];
  Gate filled[Stages];   // by the copy engine
  Gate emptied[Stages];  // by all the warps
};

template <int Threads, int Stages, typename Source>
class TileRing {
 public:
  __device__ TileRing(RingStages<Stages>& shared, const Source& source)
      : shared_(with_uniform_address(shared)),
        source_(source),
        drives_(uniform(threadIdx.x >= Threads - kWarpSize)) {
    if (drives_) {
      if (is_elected()) {
        for (Gate& gate : shared_.filled) gate.set_up(1);
        for (Gate& gate : shared_.emptied) gate.set_up(Threads / kWarpSize);
        asm volatile("fence.proxy.async.shared::cta;" ::: "memory");  // for the engine to see them
      }
#pragma unroll 1
      for (int stage = 0; stage < Stages - 1 && source_.has_more(); ++stage) fetch(stage);
    }
    __syncthreads();
  }

  __device__ const TilePair& acquire() {
    shared_.filled[stage_].await(round_);
    return shared_.pairs[stage_];
  }

  __device__ void refill() {
    if (!drives_ || !source_.has_more()) return;
    const int before = stage_ == 0 ? Stages - 1 : stage_ - 1;
    shared_.emptied[before].await(round_ - (stage_ == 0));
    fetch(before);
  }

  __device__ void release() {
    if (is_elected()) shared_.emptied[stage_].arrive();
    if (++stage_ < Stages) return;
    stage_ = 0;
    ++round_;
  }

 private:
  // True in one lane. Unlike a test of lane(), it lets the ring's state stay in shared registers.
  __device__ static bool is_elected() {
    int elected;
    asm volatile("{ .reg .pred one; elect.sync _|one, 0xffffffff; selp.b32 %0, 1, 0, one; }"
                 : "=r"(elected));
    return elected;
  }

  __device__ void fetch(int stage) {
    if (is_elected()) {
      shared_.filled[stage].arrive_and_expect(sizeof(TilePair));
      source_.fetch(Delivery{shared_.pairs[stage], shared_.filled[stage]});
    }
    source_.advance();
  }

  RingStages<Stages>& shared_;
  Source source_;
  const bool drives_;
  int stage_ = 0, round_ = 0;
};

}  // namespace neurowordle::cuda
