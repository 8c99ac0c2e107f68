// A warp takes 16 mutants from the board to their moves, on the tensor cores. Each quad holds a
// pair: its first mutant in the upper half of every fragment, and the mirror image in the lower.
#pragma once

#include "moves/cuda/board.cuh"

namespace neurowordle::moves::cuda {

constexpr int kSignWords = kNeurons / 32;

__device__ __forceinline__ void add_product(float (&sums)[4], const Fragment& input,
                                            const WeightTile& tile, int group) {
#pragma unroll
  for (int part = 0; part < 2; ++part) {
    const uint4 weights = __ldg(&tile.parts[group][part][lane()]);
    multiply_add(sums, input.pairs[2 * part], weights.x, weights.y);
    multiply_add(sums, input.pairs[2 * part + 1], weights.z, weights.w);
  }
}

__device__ __forceinline__ void add_product(Sums& sums, const Fragment& input,
                                            const WeightTile& tile) {
#pragma unroll
  for (int group = 0; group < kGroups; ++group) add_product(sums.values[group], input, tile, group);
}

template <int Layer>
__device__ __forceinline__ Fragment activations(Sums sums) {
  constexpr float kFloor = shape_of(Layer).has_relu ? 0 : -kLargestHalf;
  return Fragment::of([&](int half, int group) {
    const auto within = [&](int i) {
      return fminf(fmaxf(sums.at(half, group, i), kFloor), kLargestHalf);
    };
    return bit_cast<uint32_t>(__floats2half2_rn(within(0), within(1)));
  });
}

struct MutantPair {
  const BoardFacts& facts;
  const uint32_t* signs;  // [kSignWords]
  bool is_mutated;

  // The sums of 64 neurons, before their inputs are added.
  template <int Layer>
  __device__ __forceinline__ Sums start(int use, int tile) const {
    constexpr Shape shape = shape_of(Layer);
    const int first = shape.neuron(use, tile * kTile);
    Sums sums;
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      const uint32_t bits = signs[first / 32 + group / 4] >> 2 * lane_in_quad();
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        const int neuron = first + 8 * group + 2 * lane_in_quad() + i;
        const float size = is_mutated ? facts.shifts[neuron] : 0;
        const float shift = bits >> (group % 4 * 8 + i) & 1 ? -size : size;
        sums.at(0, group, i) = facts.starts[neuron] + shift;
        sums.at(1, group, i) = facts.starts[neuron] - shift;
      }
    }
    return sums;
  }

  __device__ __forceinline__ Fragment policy(const PackedCentre& centre) const {
    Fragment encoded[kTurnSlots];
    for (int slot = 0; slot < facts.rows; ++slot) {
      Sums sums = start<kEncoder1>(slot, 0);
#pragma unroll 1
      for (int tile = 0; tile < Encoder0::kOutputs / kTile; ++tile) {
        add_product(sums, activations<kEncoder0>(start<kEncoder0>(slot, tile)),
                    centre.encoder1[tile]);
      }
      encoded[slot] = activations<kEncoder1>(sums);
    }

    Sums middle[] = {start<kTrunk1>(0, 0), start<kTrunk1>(0, 1)};
#pragma unroll 1
    for (int tile = 0; tile < Trunk0::kOutputs / kTile; ++tile) {
      Sums sums = start<kTrunk0>(0, tile);
#pragma unroll 1
      for (int slot = 0; slot < facts.rows; ++slot) {
        add_product(sums, encoded[slot], centre.trunk0[slot][tile]);
      }
      const Fragment wide = activations<kTrunk0>(sums);
      add_product(middle[0], wide, centre.trunk1[tile][0]);
      add_product(middle[1], wide, centre.trunk1[tile][1]);
    }

    Sums sums = start<kTrunk2>(0, 0);
    add_product(sums, activations<kTrunk1>(middle[0]), centre.trunk2[0]);
    add_product(sums, activations<kTrunk1>(middle[1]), centre.trunk2[1]);
    return activations<kTrunk2>(sums);
  }
};

// One mutant's choice among the actions that a lane has seen, which come in rising order.
struct Choice {
  float answer_score;
  float best_score = -INFINITY;
  int move = kNoAction, rank = 0;

  __device__ __forceinline__ void consider(int action, float score) {
    rank += score > answer_score;
    if (score > best_score) best_score = score, move = action;
  }

  __device__ void merge_quad() {
    for (int distance = 1; distance < 4; distance *= 2) {
      const float score = __shfl_xor_sync(kWholeWarp, best_score, distance);
      const int other = __shfl_xor_sync(kWholeWarp, move, distance);
      rank += __shfl_xor_sync(kWholeWarp, rank, distance);
      if (score > best_score || (score == best_score && other < move)) {
        best_score = score, move = other;
      }
    }
  }
};

// Gives the quad's pair their moves and ranks. `answer` is an action, or negative for no rank.
__device__ __forceinline__ void choose_moves(const Trials& trials, const BoardFacts& facts,
                                             const Fragment& policy, int answer, Outcome* pair) {
  Choice choices[] = {{INFINITY}, {INFINITY}};
  if (answer >= 0) {  // by the same instructions as below, so that it does not outscore itself
    float scores[4] = {};
    add_product(scores, policy, trials.embedding[answer / kTile], answer % kTile / 8);
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      const float own = answer % 2 ? scores[2 * half + 1] : scores[2 * half];
      choices[half].answer_score = __shfl_sync(kWholeWarp, own, answer % 8 / 2, 4);
    }
  }

  const auto* allowed = reinterpret_cast<const uint64_t*>(facts.allowed);
  for (int tile = 0; tile < ceil_div(trials.tables.action_filter.action_count, kTile); ++tile) {
    const uint64_t bits = allowed[tile] >> 2 * lane_in_quad();
#pragma unroll
    for (int group = 0; group < kGroups; ++group) {
      const float even = bits >> 8 * group & 1 ? 0 : -INFINITY;
      const float odd = bits >> 8 * group & 2 ? 0 : -INFINITY;
      float scores[4] = {even, odd, even, odd};
      add_product(scores, policy, trials.embedding[tile], group);
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        choices[i / 2].consider(tile * kTile + 8 * group + 2 * lane_in_quad() + i % 2, scores[i]);
      }
    }
  }
#pragma unroll
  for (int half = 0; half < 2; ++half) {
    choices[half].merge_quad();
    if (lane_in_quad() == 0) pair[half] = {choices[half].move, choices[half].rank};
  }
}

}  // namespace neurowordle::moves::cuda
