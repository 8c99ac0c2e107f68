// The masks of score.cu's rows. Each thread works out one row's, a block of actions at a time, and
// the lanes of its warp apply it to their scores.
#pragma once

#include "population/cuda/embedding.cuh"

namespace neurowordle::cuda {

constexpr int kLaneRows = 4;  // a lane sees scores of so many rows of its warp

// Which of the block's rows it is.
__device__ inline int row_of(int lane_row) { return threadIdx.x - lane() + 8 * lane_row + quad(); }

// A board's actions from the lowest up, so that a sweep need look only at the next.
class PlayedQueue {
  static_assert(kTurnSlots == 5, "one action is in next_, and four are packed into later_");

 public:
  __device__ explicit PlayedQueue(const FixedArray<int16_t, kTurnSlots>& played) {
    uint32_t sorted[kTurnSlots];  // what is no action is negative, and so comes last
#pragma unroll
    for (int i = 0; i < kTurnSlots; ++i) {
      sorted[i] = uint16_t(played[i]);
#pragma unroll
      for (int j = 0; j < i; ++j) {
        const uint32_t lower = min(sorted[j], sorted[i]);
        sorted[i] = max(sorted[j], sorted[i]);
        sorted[j] = lower;
      }
    }
    next_ = sorted[0];
    later_ = uint64_t(sorted[4] << 16 | sorted[3]) << 32 | sorted[2] << 16 | sorted[1];
  }

  __device__ uint32_t next() const { return next_; }

  __device__ void pop() {
    next_ = uint16_t(later_);
    later_ = later_ >> 16 | uint64_t{0xffff} << 48;
  }

 private:
  uint32_t next_;
  uint64_t later_;
};

// Under `repeat`, most groups of eight rows forbid nothing in a tile, and are passed over.
template <int Threads>
class RowMasks {
 public:
  // A bit for each forbidden action, laid out for the lanes that read them.
  struct alignas(8) Shared {
    uint16_t bits[kTilesPerBlock][kLaneRows][Threads];
  };

  __device__ RowMasks(const Position& position, int first_block, Shared& shared)
      : played_(position.played), shared_(shared) {
    while (played_.next() < first_block * kActionBlock) played_.pop();
  }

  // Blocks must come in order.
  __device__ void move_to(int block, const ActionFilter& filter, const Clues& clues, Mask mask) {
    touched_ = 0;
    if (block < next_masked_block_) return;

    const uint32_t end = (block + 1) * kActionBlock;
    const bool forbids_only_played = mask == Mask::kRepeat && end <= filter.action_count;
    __syncwarp();  // the last block's bits have been read
    uint32_t tiles = 0;
    if (forbids_only_played) {
      own(0) = own(1) = {};
    } else {
      const ActionBits fitting = filter.fitting(block, clues);
      own(0) = {~fitting.words[0], ~fitting.words[1]};
      own(1) = {~fitting.words[2], ~fitting.words[3]};
      tiles = 0b11;
    }
    for (; played_.next() < end; played_.pop()) {
      const uint32_t action = played_.next(), tile = action / kTile % kTilesPerBlock;
      atomicOr(&own(tile).x + action / 32 % 2, 1u << action % 32);  // unlike |=, it need not wait
      tiles |= 1 << tile;
    }
    __syncwarp();
    touched_ = or_in_warp(tiles << lane() / 8 * kTilesPerBlock);
    if (forbids_only_played) {
      next_masked_block_ = min_in_warp(min(played_.next(), filter.action_count)) / kActionBlock;
    }
  }

  // Whether any of a fragment's rows may forbid an action of a tile.
  __device__ bool touch(int tile, int fragment) const {
    return touched_ >> (2 * fragment * kTilesPerBlock + tile) & (1 | 1 << kTilesPerBlock);
  }

  // Sets the forbidden among a fragment's scores to minus infinity.
  __device__ __forceinline__ void apply(int tile, int fragment, Sums& scores) const {
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const int lane_row = 2 * fragment + half;
      if ((touched_ >> (lane_row * kTilesPerBlock + tile) & 1) == 0) continue;
      const uint32_t bits = shared_.bits[tile][lane_row][threadIdx.x];
#pragma unroll
      for (int i = 0; i < kLaneActions; ++i) {
        if (bits >> i & 1) scores.at(half, i / 2, i % 2) = -INFINITY;
      }
    }
  }

 private:
  // The bits of the thread's own row, which the four lanes of one quad read.
  __device__ uint2& own(int tile) const {
    const int first_reader = threadIdx.x - lane() + lane() % 8 * 4;
    return reinterpret_cast<uint2&>(shared_.bits[tile][lane() / 8][first_reader]);
  }

  PlayedQueue played_;
  Shared& shared_;
  int next_masked_block_ = 0;  // no row of the warp forbids anything in the blocks before it
  uint32_t touched_;           // a bit for each group of eight rows and each tile
};

}  // namespace neurowordle::cuda
