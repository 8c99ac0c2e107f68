// How the last level starts from its parents' sums in the trunk's first layer.
//
// It then reads one turn slot's weights and not all five, which saves 128 KB for each genome. The
// sums take 1 KB for each node, so this pays only if few games last that long. They are stored as
// they are, and so no result changes.
#pragma once

#include "population/cuda/pass.cuh"

namespace neurowordle::cuda {

enum class SumsRole { kNone, kLeaves, kInherits };

constexpr int kLeavingDepth = kMaxTurns - 2;

inline bool may_share_sums(const Pass& pass, int depth) {
  return pass.trunk_sums && depth >= kLeavingDepth;
}

// At a depth that may share them.
__device__ inline SumsRole sums_role(const Pass& pass, int depth) {
  const int parents = uniform(pass.whole(kLeavingDepth).count);
  if (parents > TrunkSums::kMostForGenome * pass.genome_count) return SumsRole::kNone;
  return depth == kLeavingDepth ? SumsRole::kLeaves : SumsRole::kInherits;
}

__device__ inline TrunkSums& sums_of(const Pass& pass, int node) {
  return pass.trunk_sums[node - pass.list_starts[kLeavingDepth]];
}

// These two move the lane's part of one row of 128 sums, from the layer's output `first` on.
__device__ __forceinline__ void load_row(Sums (&sums)[2], int half, const TrunkSums& row,
                                         int first) {
#pragma unroll
  for (int group = 0; group < 2 * kGroups; ++group) {
    const float2 pair = row.pairs[first / 2 + 4 * group + lane_in_quad()];
    sums[group / kGroups].at(half, group % kGroups, 0) = pair.x;
    sums[group / kGroups].at(half, group % kGroups, 1) = pair.y;
  }
}

__device__ __forceinline__ void store_row(Sums (&sums)[2], int half, TrunkSums& row, int first) {
#pragma unroll
  for (int group = 0; group < 2 * kGroups; ++group) {
    Sums& tile = sums[group / kGroups];
    row.pairs[first / 2 + 4 * group + lane_in_quad()] = {tile.at(half, group % kGroups, 0),
                                                         tile.at(half, group % kGroups, 1)};
  }
}

}  // namespace neurowordle::cuda
