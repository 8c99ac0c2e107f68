// What tree.cu's advance does, for a batch so small that each game has a thread.
//
// With few games, advance spends its time waiting for loads that depend on each other. This kernel
// needs fewer: a game stays in its thread's registers, and the next level is laid out in shared
// memory before its room is claimed.
//
// Shapes: [genomes, games] games move from the nodes of one depth to those of the next.
// Threads: a block takes one genome. Thread i has game i, and also lays out the children of node i
//   and the queries of child i.
// Shared memory: 52 bytes for each thread.
#include "population/cuda/branching.cuh"

namespace neurowordle::cuda {
namespace {

// A genome's next level, with nodes and queries counted from its own first ones.
struct SmallLevel {
  Branches branches[kMostGamesInSmallTree];  // of each node
  int ranked_games[kMostGamesInSmallTree];   // on each child
  int first_queries[kMostGamesInSmallTree];  // of each child
  Span children, queries;                    // `first` is set when their room is claimed
};

// Moves a game that goes on to its child, and makes that child and the queries.
template <int Depth>
__device__ void branch(const GenomeBlock& genome, SmallLevel& level, int first_node, Game& game,
                       const Guess guess, int16_t answer) {
  const Pass& pass = genome.pass;
  const int own = threadIdx.x, width = pass.query_widths[Depth + 1];
  const bool goes_on = game.state == Game::State::kPlaying;
  const bool is_ranked = goes_on && width > 0 && Depth + 1 >= genome.first_own_depth(own);

  __syncthreads();
  Branches& laid_out = level.branches[own];
  laid_out.first_child = atomicAdd(&level.children.count, children_below(laid_out, kPatternCount));
  __syncthreads();
  int child = 0, place = 0;  // the game's, among the answers that are ranked on its child
  if (goes_on) {
    const Branches& branches = level.branches[game.node - first_node];
    child = branches.first_child + children_below(branches, game.tiles.pattern);
  }
  if (is_ranked) place = atomicAdd(&level.ranked_games[child], 1);
  __syncthreads();
  const int query_count = ceil_div(level.ranked_games[own], max(width, 1));
  level.first_queries[own] = atomicAdd(&level.queries.count, query_count);
  __syncthreads();

  // Two warps claim room at the same time.
  if (own == 0) level.children.first = genome.reserve(Depth + 1, level.children.count);
  if (own == kWarpSize && width > 0) {
    level.queries.first = genome.reserve(query_list(Depth + 1), level.queries.count);
  }
  __syncthreads();
  const auto query = [&](int of_child, int i) -> Query& {
    return pass.queries[level.queries.first + level.first_queries[of_child] + i];
  };
  for (int i = 0; i < query_count; ++i) {
    store_whole(Query::about(level.children.first + own), query(own, i));
  }
  if (goes_on) {
    const int parent = game.node;
    game.node = level.children.first + child;
    if (game.creates_child) {
      const Node copy = load_whole(pass.nodes[parent]);
      store_whole(child_from<Depth>(copy, parent, guess, game.tiles), pass.nodes[game.node]);
      pass.choices[game.node] = {};
    }
  }
  __syncthreads();
  if (is_ranked) query(child, place / width).answers[place % width] = answer;
}

template <int Depth>
__global__ void __launch_bounds__(kMostGamesInSmallTree, 1024 / kMostGamesInSmallTree)
    advance_small_kernel(const __grid_constant__ Pass pass) {
  constexpr bool kIsLast = Depth + 1 == kMaxTurns;
  __shared__ SmallLevel level;
  const int own = threadIdx.x;
  level.branches[own] = {};
  level.ranked_games[own] = 0;
  if (own == 0) level.children = level.queries = {};
  take_turn(pass.is_alone);

  const GenomeBlock genome{pass};
  const int first_node = pass.span(Depth, genome.index).first;
  Game game{.state = Game::State::kLost};
  Guess answer{}, guess{};
  if (own < pass.game_count) {
    game = load_whole(genome.game(own));
    answer = genome.answer(own);
  }
  const bool plays = game.state == Game::State::kPlaying;
  if (plays) {
    if (!kIsLast) prefetch_whole(pass.nodes[game.node]);
    guess = genome.guess(game.node, Depth);
  }
  __syncthreads();
  if (plays) {
    Branches& branches = level.branches[game.node - first_node];
    game = after_guess(genome, own, game, Depth, guess, answer.word, branches);
  }
  if constexpr (!kIsLast) branch<Depth>(genome, level, first_node, game, guess, answer.action);
  if (plays) store_whole(game, genome.game(own));
}

}  // namespace

void advance_small(const Pass& pass, int depth, const Queue& queue) {
  constexpr void (*kKernels[kMaxTurns])(Pass) = {advance_small_kernel<0>, advance_small_kernel<1>,
                                                 advance_small_kernel<2>, advance_small_kernel<3>,
                                                 advance_small_kernel<4>, advance_small_kernel<5>};
  const int threads = std::max(round_up(pass.game_count, kWarpSize), 2 * kWarpSize);
  queue.launch_early(kKernels[depth], {dim3(pass.genome_count), threads}, pass);
}

}  // namespace neurowordle::cuda
