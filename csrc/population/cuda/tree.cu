// Plays the chosen guesses and grows the trees.
//
// Shapes: [genomes, games] games move from the nodes of one depth to those of the next.
// Threads: a block takes one genome, and its threads stride over that genome's games or nodes.
// Shared memory: 45 KB, for the branches of 1,280 nodes. A wider level uses global memory.
#include "population/cuda/genome_block.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kSharedBranches = 1280;

__global__ void plant_kernel(const __grid_constant__ Pass pass) {
  const GenomeBlock genome{pass};
  const int root = genome.index;
  if (genome.index == 0 && threadIdx.x < kListCount) {
    const int list = threadIdx.x;
    pass.whole(list) = {pass.list_starts[list], list == 0 ? pass.genome_count : 0};
  }
  genome.for_each(kListCount, [&](int list) {  // a limit leaves some lists unused
    pass.span(list, genome.index) = list == 0 ? Span{root, 1} : Span{};
  });
  if (threadIdx.x == 0) {
    store_whole(Node{}, pass.nodes[root]);  // with its padding, since it is loaded whole
    pass.choices[root] = {};
    pass.results[genome.index] = {};
    pass.results[genome.index].finite = true;
    if (pass.by_turn) pass.by_turn[genome.index] = {};
  }
  genome.for_each(pass.game_count, [&](int game) {
    genome.game(game) = {root, Game::State::kPlaying};
    if (pass.records) genome.record(game) = {};
  });
}

// One genome's nodes at one depth.
struct Level {
  GenomeBlock genome;
  int depth;
  Span nodes;
  Branches* branches;

  __device__ Branches& branches_of(int node) const { return branches[node - nodes.first]; }
};

// Plays a game's next guess, and marks on its node the pattern that it saw.
__device__ void play_guess(const Level& level, int index) {
  const GenomeBlock& genome = level.genome;
  Game game = load_whole(genome.game(index));
  if (game.state != Game::State::kPlaying) return;
  const Guess guess = genome.guess(game.node, level.depth);
  if (!guess.exists()) {
    genome.game(index).state = Game::State::kLost;
    return;
  }

  game.tiles = feedback(guess.word, genome.answer(index));
  game.guesses = uint8_t(level.depth + 1);
  if (game.tiles.all_green()) {
    game.state = Game::State::kWon;
  } else if (game.guesses == kMaxTurns) {
    game.state = Game::State::kLost;
  } else {
    uint32_t& seen = level.branches_of(game.node).patterns[game.tiles.pattern / 32];
    const uint32_t bit = 1u << game.tiles.pattern % 32;
    game.creates_child = (atomicOr(&seen, bit) & bit) == 0;
  }
  store_whole(game, genome.game(index));
  genome.keep_move(index, level.depth, guess, game.tiles);
}

// How many of a node's children have a pattern below this one.
__device__ int children_below(const Branches& branches, int pattern) {
  int count = __popc(branches.patterns[pattern / 32] & ((1u << pattern % 32) - 1));
  for (int word = 0; word < pattern / 32; ++word) count += __popc(branches.patterns[word]);
  return count;
}

// Gives each node room for its children. A thread takes consecutive nodes, so that cousins stay
// close: they share guesses, and so the actions that the mask forbids.
__device__ void place_children(const Level& level) {
  const int share = ceil_div(level.nodes.count, blockDim.x);
  const int first = threadIdx.x * share;
  const int end = min(first + share, level.nodes.count);

  int children = 0;
  for (int i = first; i < end; ++i) children += children_below(level.branches[i], kPatternCount);
  int child = level.genome.claim(level.depth + 1, children);
  for (int i = first; i < end; ++i) {
    level.branches[i].first_child = child;
    child += children_below(level.branches[i], kPatternCount);
  }
}

template <int Depth>
__device__ Node child_of(const Level& level, int parent, Tiles tiles) {
  const Guess guess = level.genome.guess(parent, Depth);
  Node node = load_whole(level.genome.pass.nodes[parent]);
  node.position.board.turn_count = Depth;  // as it was, but a constant keeps the node in registers
  node.position.add({guess.word, tiles}, guess.action);
  if constexpr (Depth > 0) node.ancestors[Depth - 1] = parent;
  return node;
}

template <int Depth>
__device__ void move_to_child(const Level& level, int index) {
  const GenomeBlock& genome = level.genome;
  const Game game = load_whole(genome.game(index));
  if (game.state != Game::State::kPlaying) return;
  const Branches& branches = level.branches_of(game.node);
  const int child = branches.first_child + children_below(branches, game.tiles.pattern);
  genome.game(index).node = child;
  if (game.creates_child)
    store_whole(child_of<Depth>(level, game.node, game.tiles), genome.pass.nodes[child]);
}

template <int Depth>
__global__ void __launch_bounds__(GenomeBlock::kMostThreads, 2)
    advance_kernel(const __grid_constant__ Pass pass) {
  __shared__ Branches shared_branches[kSharedBranches];
  take_turn();
  const GenomeBlock genome{pass};
  const Span nodes = pass.span(Depth, genome.index);
  const Level level{genome, Depth, nodes,
                    nodes.count <= kSharedBranches ? shared_branches : pass.branches + nodes.first};

  genome.for_each(nodes.count, [&](int i) { level.branches[i] = {}; });
  __syncthreads();
  genome.for_each(pass.game_count, [&](int game) { play_guess(level, game); });
  if constexpr (Depth + 1 < kMaxTurns) {
    __syncthreads();
    place_children(level);
    __syncthreads();
    genome.for_each(pass.game_count, [&](int game) { move_to_child<Depth>(level, game); });
    const Span children = pass.span(Depth + 1, genome.index);
    genome.for_each(children.count, [&](int i) { pass.choices[children.first + i] = {}; });
  }
}

}  // namespace

void plant(const Pass& pass, const Stream& stream) {
  stream.launch(plant_kernel, GenomeBlock::grid(pass), pass);
}

void advance(const Pass& pass, int depth, const Stream& stream) {
  constexpr void (*kKernels[kMaxTurns])(Pass) = {advance_kernel<0>, advance_kernel<1>,
                                                 advance_kernel<2>, advance_kernel<3>,
                                                 advance_kernel<4>, advance_kernel<5>};
  stream.launch_early(kKernels[depth], GenomeBlock::grid(pass), pass);
}

}  // namespace neurowordle::cuda
