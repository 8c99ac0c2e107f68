// Adds finished games up into each genome's result.
// A second kernel tabulates how each action, as an opener, splits the answers.
//
// Shapes: [genomes, games] games, and their queries, become [genomes] results.
// Threads: a block takes one genome, and its threads stride over its games or queries.
// Shared memory: 1 KB, for the result and the number of answers with each pattern.
#include "population/cuda/genome_block.cuh"

namespace neurowordle::cuda {
namespace {

// Sums logarithms as integers, which give the same total in any order.
struct LogSum {
  static constexpr float kUnitsPerOne = 0x1p20f;
  unsigned long long units;

  __device__ void add_log_of(int value) {
    units += __float2uint_rn(logf(float(value)) * kUnitsPerOne);
  }

  __device__ void add_warp(LogSum own) {
    for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
      own.units += __shfl_down_sync(kWholeWarp, own.units, distance);
    }
    if (lane() == 0) atomicAdd(&units, own.units);
  }

  __device__ float value() const { return float(units) / kUnitsPerOne; }
};

// The whole block counts how a word splits all the answers.
__device__ void count_patterns(const Pass& pass, const Word word, PatternCounts& split) {
  __shared__ int counts[kPatternCount];
  GenomeBlock::for_each(kPatternCount, [&](int pattern) { counts[pattern] = 0; });
  __syncthreads();
  GenomeBlock::for_each(pass.answer_count, [&](int answer) {
    atomicAdd(&counts[feedback(word, load_whole(pass.answers[answer]).word).pattern], 1);
  });
  __syncthreads();
  GenomeBlock::for_each(kPatternCount, [&](int i) { split[i] = uint16_t(counts[i]); });
}

__global__ void split_kernel(const __grid_constant__ Pass pass, PatternCounts* splits) {
  count_patterns(pass, load_whole(pass.actions[blockIdx.x]).word, splits[blockIdx.x]);
}

__device__ void tally_opener(const GenomeBlock& genome, const Guess opener, GenomeResult& result) {
  const Pass& pass = genome.pass;
  __shared__ PatternCounts outsider;
  __shared__ LogSum log_answers_left;
  if (threadIdx.x == 0) log_answers_left = {};
  if (opener.action < 0) count_patterns(pass, opener.word, outsider);
  __syncthreads();

  const PatternCounts& split = opener.action < 0 ? outsider : pass.opener_splits[opener.action];
  LogSum own{};
  genome.for_each(pass.game_count, [&](int game) {
    if (pass.courses.has_start(genome.index, game)) return;
    own.add_log_of(split[feedback(opener.word, genome.answer(game).word).pattern]);
  });
  log_answers_left.add_warp(own);
  __syncthreads();
  if (threadIdx.x == 0) result.log_answers_left = log_answers_left.value();
}

__device__ void tally_ranks(const GenomeBlock& genome, GenomeResult& result) {
  const Pass& pass = genome.pass;
  __shared__ LogSum log_ranks[kMaxTurns];
  genome.for_each(kMaxTurns, [&](int depth) { log_ranks[depth] = {}; });
  __syncthreads();
  LogSum own[kMaxTurns] = {};
#pragma unroll
  for (int depth = 1; depth < kMaxTurns; ++depth) {
    const Span queries = pass.span(query_list(depth), genome.index);
    genome.for_each(queries.count, [&](int i) {
      const Query query = load_whole(pass.queries[queries.first + i]);
      for (const int rank : query.ranks) {
        if (rank > 0) own[depth].add_log_of(1 + rank);
      }
    });
  }
#pragma unroll
  for (int depth = 1; depth < kMaxTurns; ++depth) log_ranks[depth].add_warp(own[depth]);
  __syncthreads();
  if (threadIdx.x != 0) return;
  LogSum total{};
  for (int depth = 0; depth < kMaxTurns; ++depth) {
    total.units += log_ranks[depth].units;
    if (pass.by_turn) pass.by_turn[genome.index].log_rank[depth] = log_ranks[depth].value();
  }
  result.log_rank = total.value();
}

__global__ void tally_kernel(const __grid_constant__ Pass pass) {
  // The result is put together here, and goes to the host in one piece.
  using Words = FixedArray<uint32_t, sizeof(GenomeResult) / sizeof(uint32_t)>;
  __shared__ GenomeResult result;
  const auto copy = [](const GenomeResult& from, GenomeResult& to) {
    GenomeBlock::for_each(sizeof(Words) / sizeof(uint32_t), [&](int i) {
      reinterpret_cast<Words&>(to)[i] = reinterpret_cast<const Words&>(from)[i];
    });
  };
  take_turn(pass.is_alone);
  const GenomeBlock genome{pass};
  const Guess opener = genome.guess(genome.index, 0);  // the roots are the first nodes
  copy(pass.results[genome.index], result);
  __syncthreads();

  genome.for_each(kMaxTurns, [&](int depth) {
    result.boards_by_turn[depth] += pass.span(depth, genome.index).count;
  });
  if (threadIdx.x == 0) result.opener = opener.action;
  genome.for_each(
      pass.game_count, [&](int index) { return load_whole(genome.game(index)); },
      [&](int, Game game) {
        const int guesses = game.state == Game::State::kWon ? game.guesses : kLostGame;
        atomicAdd(&result.histogram[guesses - 1], 1);
      });
  if (pass.shaping) {
    tally_ranks(genome, result);
    tally_opener(genome, opener, result);
  }
  __syncthreads();
  copy(result, pass.results[genome.index]);
  copy(result, pass.results_on_host[genome.index]);
}

}  // namespace

void split_by_openers(const Pass& pass, int actions, PatternCounts* splits, const Queue& queue) {
  queue.launch(split_kernel, {dim3(actions), GenomeBlock::kMostThreads / 2}, pass, splits);
}

void tally(const Pass& pass, const Queue& queue) {
  queue.launch_early(tally_kernel, GenomeBlock::grid(pass), pass);
}

}  // namespace neurowordle::cuda
