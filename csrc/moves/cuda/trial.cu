// A block of four warps holds the trial of one board:
//   1. board.cuh finds the words in play, and runs the centre;
//   2. mutants.cuh gives each mutant its move, 16 to a warp;
//   3. a thread plays a mutant's move in every game that reaches the board;
//   4. a thread sums a neuron's credit.
// Weights come through the caches. Shared memory holds 23 KB of facts about the board, and 100
// bytes for each mutant: its outcome, and half of its pair's signs.
#include "moves/cuda/mutants.cuh"

namespace neurowordle::moves::cuda {
namespace {

__device__ Split split_by(int move, const Tables& tables, const BoardFacts& facts) {
  if (move == kNoAction) return {};
  if (facts.rows == 0) return tables.opener_splits[move];
  Split split;
  uint32_t seen[kPatternWords] = {};
  const Word guess = tables.words[move];
  const auto* candidates = reinterpret_cast<const uint32_t*>(facts.candidates);
  for (int word = 0; word < ceil_div(tables.answer_filter.action_count, 32); ++word) {
    for (uint32_t bits = candidates[word]; bits != 0; bits &= bits - 1) {
      const Word answer = tables.answers[32 * word + __ffs(bits) - 1];
      split.add(feedback(guess, answer), seen);
    }
  }
  return split;
}

// Every warp finds the same figures, which spares a sum across the block.
__device__ void find_advantages(const Trials& trials, const Terms& terms, const Outcome* outcomes,
                                float* advantages) {
  const int pairs = trials.mutants / 2;
  float lowest = INFINITY, squares = 0;
  for (int mutant = 0; mutant < trials.mutants; ++mutant) {
    lowest = fminf(lowest, outcomes[mutant].cost);
  }
  const auto advantage = [&](int pair) { return terms.advantage(outcomes, pair, lowest); };
  for (int pair = lane(); pair < pairs; pair += kWarpSize) {
    squares += advantage(pair) * advantage(pair);
  }
  const float scale = advantage_scale(sum_in_warp(squares), pairs);
  for (int pair = threadIdx.x; pair < pairs; pair += kTrialThreads) {
    advantages[pair] = scale * advantage(pair);
  }
}

template <int Layer>
__device__ void give_credit(const Trials& trials, const BoardFacts& facts, const uint32_t* signs,
                            const float* advantages) {
  constexpr Shape shape = shape_of(Layer);
  __half* entry = trials.ledger.credit(Layer, blockIdx.x, 0);
  for (int i = threadIdx.x; i < shape.uses * shape.outputs; i += kTrialThreads) {
    const int neuron = shape.first_neuron + i,
              pairs = facts.shifts[neuron] > 0 ? trials.mutants / 2 : 0;
    float credit = 0;
    for (int pair = 1; pair < pairs; ++pair) {
      const bool is_down = signs[pair * kSignWords + neuron / 32] >> neuron % 32 & 1;
      credit += is_down ? -advantages[pair] : advantages[pair];
    }
    entry[i] = __float2half(credit);
  }
}

__global__ __launch_bounds__(kTrialThreads,
                             3) void hold_trial(const __grid_constant__ Trials trials) {
  __shared__ BoardFacts facts;
  __shared__ float advantages[kMostMutants / 2];
  extern __shared__ uint32_t signs[];  // [pairs, kSignWords], then the outcomes
  const int board = blockIdx.x, pairs = trials.mutants / 2;
  auto* outcomes = reinterpret_cast<Outcome*>(signs + pairs * kSignWords);

  study_board(trials, facts);
  constexpr int kGroupsOfPair = TrialSettings::kSignGroups;
  for (int i = threadIdx.x; i < pairs * kGroupsOfPair; i += kTrialThreads) {
    const RandomBits bits = trials.settings.signs(board, i / kGroupsOfPair, i % kGroupsOfPair);
    for (int word = 0; word < 4; ++word) signs[4 * i + word] = bits[word];
  }
  __syncthreads();

  const int answer = trials.tables.answer_actions[trials.games[board].answer];
  for (int pair = threadIdx.x / 4; pair < pairs; pair += kTrialThreads / 4) {  // whole warps
    const MutantPair mutants{facts, signs + pair * kSignWords, pair > 0};
    choose_moves(trials, facts, mutants.policy(*trials.centre), facts.rows > 0 ? answer : kNoAction,
                 outcomes + 2 * pair);
  }
  __syncthreads();

  for (int mutant = threadIdx.x; mutant < trials.mutants; mutant += kTrialThreads) {
    Outcome& outcome = outcomes[mutant];
    const Split split = split_by(outcome.move, trials.tables, facts);
    outcome.cost = facts.terms.cost(split, outcome.rank);
    trials.outcomes[board * trials.mutants + mutant] = outcome;
    if (mutant == 0) trials.moves[board] = outcome.move;
  }
  __syncthreads();

  find_advantages(trials, facts.terms, outcomes, advantages);
  __syncthreads();
  give_credit<kEncoder0>(trials, facts, signs, advantages);
  give_credit<kEncoder1>(trials, facts, signs, advantages);
  give_credit<kTrunk0>(trials, facts, signs, advantages);
  give_credit<kTrunk1>(trials, facts, signs, advantages);
  give_credit<kTrunk2>(trials, facts, signs, advantages);
}

}  // namespace

void hold(const Trials& trials, const Stream& stream) {
  const size_t bytes = trials.mutants * (kSignWords * sizeof(uint32_t) / 2 + sizeof(Outcome));
  stream.launch(hold_trial, {dim3(trials.ledger.boards), kTrialThreads, bytes}, trials);
}

}  // namespace neurowordle::moves::cuda
