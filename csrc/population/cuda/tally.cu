// Lists the guesses that missed, and adds finished games up into each genome's result.
//
// Shapes: [genomes, games] games become a list of misses, and then [genomes] results.
// Threads: a block takes one genome, and its threads stride over its games or misses.
// Shared memory: 1 KB, for the histogram and the number of answers with each pattern.
#include "population/cuda/genome_block.cuh"

namespace neurowordle::cuda {
namespace {

// The depths of the list at which the network's own guess missed in this game.
__device__ Span missed_depths(const GenomeBlock& genome, int index, MissList misses) {
  const Game game = genome.game(index);
  const int first = max(misses.first_depth, genome.first_own_depth(index));
  const int last_miss = game.guesses - 1 - (game.state == Game::State::kWon);
  return {first, max(0, min(last_miss, misses.last_depth) + 1 - first)};
}

__global__ void list_misses_kernel(const __grid_constant__ Pass pass, const MissList misses) {
  take_turn();
  const GenomeBlock genome{pass};
  int count = 0;
  genome.for_each(pass.game_count,
                  [&](int game) { count += missed_depths(genome, game, misses).count; });

  Miss* miss = pass.misses + genome.claim(misses.list, count);
  genome.for_each(pass.game_count, [&](int index) {
    const Game game = genome.game(index);
    const Node& last = pass.nodes[game.node];
    const int answer_action = pass.answer_actions[pass.answer(genome.index, index)];
    const Span depths = missed_depths(genome, index, misses);
    for (int depth = depths.first; depth < depths.first + depths.count; ++depth) {
      const bool is_ancestor = depth < last.position.board.turn_count;
      *miss++ = {is_ancestor ? last.ancestors[depth - 1] : game.node, answer_action, 0};
    }
  });
}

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

__device__ void tally_shaping(const GenomeBlock& genome, const Word opener, GenomeResult& result) {
  const Pass& pass = genome.pass;
  __shared__ int answers_left[kPatternCount];
  __shared__ LogSum log_answers_left, log_rank;
  genome.for_each(kPatternCount, [&](int pattern) { answers_left[pattern] = 0; });
  if (threadIdx.x == 0) log_answers_left = log_rank = {};
  __syncthreads();
  genome.for_each(pass.answer_count, [&](int answer) {
    atomicAdd(&answers_left[feedback(opener, Word(pass.answers[answer])).pattern], 1);
  });
  __syncthreads();

  LogSum own_answers_left{}, own_rank{};
  genome.for_each(pass.game_count, [&](int game) {
    if (pass.courses.has_start(genome.index, game)) return;
    own_answers_left.add_log_of(answers_left[feedback(opener, genome.answer(game)).pattern]);
  });
  for (int list = kMaxTurns; list < kListCount; ++list) {
    const Span misses = pass.span(list, genome.index);
    genome.for_each(misses.count,
                    [&](int i) { own_rank.add_log_of(1 + pass.misses[misses.first + i].rank); });
  }
  log_answers_left.add_warp(own_answers_left);
  log_rank.add_warp(own_rank);
  __syncthreads();
  if (threadIdx.x == 0) {
    result.log_answers_left = log_answers_left.value();
    result.log_rank = log_rank.value();
  }
}

__device__ void tally_ranks_by_turn(const GenomeBlock& genome, TurnFigures& figures) {
  const Pass& pass = genome.pass;
  __shared__ LogSum log_ranks[kMaxTurns];
  genome.for_each(kMaxTurns, [&](int depth) { log_ranks[depth] = {}; });
  __syncthreads();
  for (int depth = 1; depth < kMaxTurns; ++depth) {
    const Span nodes = pass.span(depth, genome.index);
    const int list = depth <= kEarlyMisses.last_depth ? kEarlyMisses.list : kLateMisses.list;
    const Span misses = pass.span(list, genome.index);
    LogSum own{};
    genome.for_each(misses.count, [&](int i) {
      const Miss miss = pass.misses[misses.first + i];
      if (miss.node >= nodes.first && miss.node < nodes.first + nodes.count) {
        own.add_log_of(1 + miss.rank);
      }
    });
    log_ranks[depth].add_warp(own);
  }
  __syncthreads();
  genome.for_each(kMaxTurns,
                  [&](int depth) { figures.log_rank[depth] = log_ranks[depth].value(); });
}

__global__ void tally_kernel(const __grid_constant__ Pass pass) {
  const GenomeBlock genome{pass};
  GenomeResult& result = pass.results[genome.index];
  __shared__ int histogram[kLostGame];
  genome.for_each(kLostGame, [&](int bar) { histogram[bar] = 0; });
  __syncthreads();
  genome.for_each(pass.game_count, [&](int index) {
    const Game game = genome.game(index);
    atomicAdd(&histogram[(game.state == Game::State::kWon ? game.guesses : kLostGame) - 1], 1);
  });
  __syncthreads();
  genome.for_each(kLostGame, [&](int bar) { result.histogram[bar] = histogram[bar]; });

  const Guess opener = genome.guess(pass.span(0, genome.index).first, 0);
  if (threadIdx.x == 0) result.opener = opener.action;
  genome.for_each(kMaxTurns, [&](int depth) {
    result.boards_by_turn[depth] += pass.span(depth, genome.index).count;
  });
  if (pass.shaping) tally_shaping(genome, opener.word, result);
  if (pass.shaping && pass.by_turn) tally_ranks_by_turn(genome, pass.by_turn[genome.index]);
}

}  // namespace

void list_misses(const Pass& pass, MissList misses, const Stream& stream) {
  stream.launch_early(list_misses_kernel, GenomeBlock::grid(pass), pass, misses);
}

void tally(const Pass& pass, const Stream& stream) {
  stream.launch(tally_kernel, GenomeBlock::grid(pass), pass);
}

}  // namespace neurowordle::cuda
