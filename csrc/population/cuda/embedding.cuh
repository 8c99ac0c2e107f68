// The output embedding as score.cu wants it: tiles of 64 actions, ready to copy to shared memory,
// and padded with zeros to whole blocks of actions.
#pragma once

#include "common/cuda/runtime.cuh"
#include "model/action_filter.hpp"
#include "population/cuda/shared_tile.cuh"

namespace neurowordle::cuda {

static_assert(kPolicySize == kTile, "an action's embedding is one row of a tile");
static_assert(kAlphabetSize % 2 == 0, "embedding.cu reads the tail two values at a time");
static_assert(kActionBlock == 2 * kTile, "score.cu takes a block of actions as a TilePair");

constexpr int kTilesPerBlock = kActionBlock / kTile;
constexpr int kLaneActions = kTile / 4;  // whose scores one lane sees

// A tile's actions are dealt to its rows so that a lane sees consecutive ones, in order.
__device__ inline int row_of_action(int action) {
  return action % kLaneActions / 2 * 8 + action % kTile / kLaneActions * 2 + action % 2;
}

inline int embedding_tiles(int action_count) {
  return ceil_div(action_count, kActionBlock) * kTilesPerBlock;
}

// Fills `count` tables. Table i takes its tail `slots[i] * slot_size` after that of `first`, or
// that very tail if `slots` is null.
void embed(const OutputEmbedding& first, const int32_t* slots, size_t slot_size, int count,
           SharedTile* tables, const Queue& queue);

}  // namespace neurowordle::cuda
