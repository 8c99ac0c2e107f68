// The first part of a trial: the block learns what the board allows, and runs the centre in fp32.
#pragma once

#include "moves/cuda/trial.cuh"

namespace neurowordle::moves::cuda {

constexpr int kTrialThreads = 128;

// In shared memory.
struct BoardFacts {
  ActionBits allowed[kMaxWords / kActionBlock];     // actions
  ActionBits candidates[kMaxWords / kActionBlock];  // the answers of the games that reach the board
  int rows, games;
  Terms terms;

  // What a mutant's sum starts from: a bias, and any inputs that no mutation can change.
  alignas(8) float starts[kNeurons];
  alignas(8) float shifts[kNeurons];  // by how much each neuron is mutated

  // The centre's inputs to each layer. Loads are 16 bytes wide, and must not reach into another.
  alignas(16) float features[kTurnFeatures];
  alignas(16) float encoder1_input[Encoder1::kInputs];
  alignas(16) float trunk0_input[Trunk0::kInputs];
  alignas(16) float trunk1_input[Trunk1::kInputs];
  alignas(16) float trunk2_input[Trunk2::kInputs];
  alignas(16) float policy[kPolicySize];
};

__device__ inline void find_words(const Tables& tables, const Position& position,
                                  BoardFacts& facts) {
  const Clues of_mask(position.board, tables.mask), of_answer(position.board, Mask::kConsistent);
  for (int block = threadIdx.x; block < tables.action_filter.block_count(); block += blockDim.x) {
    facts.allowed[block] = tables.action_filter.fitting(block, of_mask);
    for (const int action : position.played) {
      if (action < 0 || action / kActionBlock != block) continue;
      facts.allowed[block].words[action % kActionBlock / 32] &= ~(1u << action % 32);
    }
  }
  for (int block = threadIdx.x; block < tables.answer_filter.block_count(); block += blockDim.x) {
    facts.candidates[block] = tables.answer_filter.fitting(block, of_answer);
    int count = 0;
    for (const uint32_t bits : facts.candidates[block].words) count += __popc(bits);
    if (count > 0) atomicAdd(&facts.games, count);
  }
}

// A thread takes an output. Only the first `live` inputs can be other than zero.
template <int Layer>
__device__ void run_layer(const Trials& trials, int use, const float* input, int live,
                          float* output, BoardFacts& facts) {
  constexpr Shape shape = shape_of(Layer);
  __syncthreads();
  float squares = 0;
  for (int in = lane(); in < live; in += kWarpSize) squares += input[in] * input[in];
  const float length = sqrtf(1 + sum_in_warp(squares));
  __half* entry = trials.ledger.input(Layer, blockIdx.x, use);
  for (int in = threadIdx.x; in < shape.inputs; in += kTrialThreads) {
    entry[in] = __float2half((in < live ? input[in] : in == shape.inputs - 1) / length);
  }

  const float shift = trials.settings.sigmas[Layer] * facts.terms.sigma_factor * length;
  for (int out = threadIdx.x; out < shape.outputs; out += kTrialThreads) {
    const auto* column = reinterpret_cast<const __half*>(trials.centre->genes) + shape.gene(0, out);
    const auto weight = [&](int in) { return __half2float(__ldg(column + in * shape.outputs)); };
    const float bias = weight(shape.inputs - 1);
    float sum = bias;
#pragma unroll 16
    for (int in = 0; in < live; ++in) sum += input[in] * weight(in);

    const bool has_fixed_input = Layer == kEncoder0 || (Layer == kTrunk0 && facts.rows == 0);
    const bool is_silent = shape.has_relu && sum <= 0;
    facts.starts[shape.neuron(use, out)] = has_fixed_input ? sum : bias;
    facts.shifts[shape.neuron(use, out)] = is_silent ? 0 : shift;
    output[out] = is_silent ? 0 : saturate(sum);
  }
}

__device__ inline void study_board(const Trials& trials, BoardFacts& facts) {
  const Position position = trials.tables.position_of(trials.games[blockIdx.x]);
  const int rows = position.board.turn_count;
  if (threadIdx.x == 0) {
    facts.rows = rows;
    facts.games = 0;
    facts.trunk0_input[kVirginInput] = rows == 0;
  }
  for (int neuron = threadIdx.x; neuron < kNeurons; neuron += kTrialThreads) {
    facts.shifts[neuron] = 0;
  }
  __syncthreads();
  find_words(trials.tables, position, facts);
  __syncthreads();
  if (threadIdx.x == 0) facts.terms = trials.settings.terms(blockIdx.x, rows, facts.games);

  for (int slot = 0; slot < rows; ++slot) {
    const auto hot = hot_features(position.board.turns[slot]);
    for (int feature = threadIdx.x; feature < kTurnFeatures; feature += kTrialThreads) {
      bool is_hot = false;
      for (const int other : hot) is_hot |= other == feature;
      facts.features[feature] = is_hot;
    }
    run_layer<kEncoder0>(trials, slot, facts.features, kTurnFeatures, facts.encoder1_input, facts);
    run_layer<kEncoder1>(trials, slot, facts.encoder1_input, Encoder1::kInputs,
                         facts.trunk0_input + first_input_of_slot(slot), facts);
  }
  run_layer<kTrunk0>(trials, 0, facts.trunk0_input, first_input_of_slot(rows), facts.trunk1_input,
                     facts);
  run_layer<kTrunk1>(trials, 0, facts.trunk1_input, Trunk1::kInputs, facts.trunk2_input, facts);
  run_layer<kTrunk2>(trials, 0, facts.trunk2_input, Trunk2::kInputs, facts.policy, facts);
}

}  // namespace neurowordle::moves::cuda
