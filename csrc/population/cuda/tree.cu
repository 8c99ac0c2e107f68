// Plays the chosen guesses and grows the trees.
//
// Shapes: [genomes, games] games move from the nodes of one depth to those of the next.
// Threads: a block takes one genome, and its threads stride over that genome's games or nodes.
// Shared memory: up to 55 KB, for the branches of 1,280 nodes. A wider level uses global memory.
#include "population/cuda/branching.cuh"
#include "population/cuda/queries.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kSharedBranches = 1280;

__global__ void plant_kernel(const __grid_constant__ Pass pass) {
  const GenomeBlock genome{pass};
  const int root = genome.index;
  if (genome.index == 0 && threadIdx.x < kListCount) {
    const int list = threadIdx.x;
    pass.whole(list) = {pass.list_starts[list], list == 0 ? pass.genome_count : 0};
    if (list < kMaxTurns) pass.bundle_counts[list] = pass.whole(list).count;
  }
  genome.for_each(kListCount, [&](int list) {  // a limit leaves some lists unused
    pass.span(list, genome.index) = list == 0 ? Span{root, 1} : Span{};
  });
  if (threadIdx.x == 0) {
    pass.bundles[root] = {genome.index, pass.slots[genome.index], {root, 1}};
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
  __device__ Guess guess(int node) const {
    const Branches& found = branches_of(node);
    return bit_cast<Guess>(uint2{found.guess[0], found.guess[1]});
  }
};

struct GameAndAnswer {
  uint2 game, answer;  // as whole words, which stay in registers
};

__device__ void play_guess(const Level& level, int index, Game game, const Word& answer) {
  if (game.state != Game::State::kPlaying) return;
  store_whole(after_guess(level.genome, index, game, level.depth, level.guess(game.node), answer,
                          level.branches_of(game.node)),
              level.genome.game(index));
}

// Gives each node room for its children. A thread takes consecutive nodes, so that cousins stay
// close: they share guesses, and so the actions that the mask forbids.
__device__ Span place_children(const Level& level) {
  const auto [first, count] = level.genome.consecutive_share(level.nodes.count);
  const int end = first + count;

  int children = 0;
  for (int i = first; i < end; ++i) children += children_below(level.branches[i], kPatternCount);
  auto [all, child] = level.genome.claim(level.depth + 1, children);
  for (int i = first; i < end; ++i) {
    level.branches[i].first_child = child;
    child += children_below(level.branches[i], kPatternCount);
  }
  return all;
}

// Until a child is made, its choice holds its parent and its tiles. So that neighbouring threads
// make neighbouring children, this only leaves that note.
__device__ void move_to_child(const Level& level, int index, Game game) {
  if (game.state != Game::State::kPlaying) return;
  const Branches& branches = level.branches_of(game.node);
  const int child = branches.first_child + children_below(branches, game.tiles.pattern);
  level.genome.game(index).node = child;
  if (game.creates_child) {
    level.genome.pass.choices[child].key = uint64_t(game.tiles.pattern) << 32 | game.node;
  }
}

// Neighbouring threads write neighbouring 16-byte parts of the nodes. If each wrote a whole node,
// every store would fill only half of a sector of the cache, which takes it twice as long.
template <int Depth>
__device__ void make_children(const Level& level, Span children) {
  constexpr int kParts = sizeof(Node) / sizeof(uint4);
  static_assert(kWarpSize % kParts == 0, "a thread has the same part of every node");
  const Pass& pass = level.genome.pass;
  const int part = threadIdx.x % kParts;
  const auto part_of = [&](int node) -> uint4& {
    return reinterpret_cast<Whole<Node>&>(pass.nodes[node])[part];
  };
  struct Note {
    uint32_t parent, pattern;
  };
  const auto note_of = [&](int i) {
    return bit_cast<Note>(pass.choices[children.first + i / kParts].key);
  };
  level.genome.for_each(
      kParts * children.count, [&](int i) { return part_of(note_of(i).parent); },
      [&](int i, uint4 inherited) {
        // The thread has only its own part of the parent, and keeps only that part of the child.
        Whole<Node> copy;
#pragma unroll
        for (uint4& each : copy) each = inherited;
        const auto [parent, pattern] = note_of(i);
        const auto parts = bit_cast<Whole<Node>>(child_from<Depth>(
            bit_cast<Node>(copy), parent, level.guess(parent), Tiles{uint8_t(pattern)}));
        uint4 own = parts[0];
#pragma unroll
        for (int other = 1; other < kParts; ++other) own = part == other ? parts[other] : own;
        part_of(children.first + i / kParts) = own;
      });
  __syncthreads();
  level.genome.for_each(children.count, [&](int i) { pass.choices[children.first + i] = {}; });
}

template <int Depth>
__global__ void __launch_bounds__(GenomeBlock::kMostThreads, 2)
    advance_kernel(const __grid_constant__ Pass pass, const int room) {
  extern __shared__ Branches shared_branches[];  // for `room` nodes
  take_turn(pass.is_alone);
  const GenomeBlock genome{pass};
  const Span nodes = pass.span(Depth, genome.index);
  const Level level{genome, Depth, nodes,
                    nodes.count <= room ? shared_branches : pass.branches + nodes.first};
  const auto load_game = [&](int index) { return bit_cast<uint2>(load_whole(genome.game(index))); };

  genome.for_each(
      nodes.count, [&](int i) { return bit_cast<uint2>(genome.guess(nodes.first + i, Depth)); },
      [&](int i, uint2 guess) { level.branches[i] = {{{guess.x, guess.y}}}; });
  __syncthreads();
  genome.for_each(
      pass.game_count,
      [&](int i) { return GameAndAnswer{load_game(i), bit_cast<uint2>(genome.answer(i))}; },
      [&](int i, GameAndAnswer both) {
        play_guess(level, i, bit_cast<Game>(both.game), bit_cast<Guess>(both.answer).word);
      });
  if constexpr (Depth + 1 < kMaxTurns) {
    __syncthreads();
    const Span children = place_children(level);
    __syncthreads();
    genome.for_each(pass.game_count, load_game,
                    [&](int i, uint2 game) { move_to_child(level, i, bit_cast<Game>(game)); });
    __syncthreads();
    make_children<Depth>(level, children);
    list_queries(genome, Depth + 1, children, reinterpret_cast<int*>(shared_branches),
                 room * sizeof(Branches) / sizeof(int));
  }
}

}  // namespace

void plant(const Pass& pass, const Queue& queue) {
  queue.launch(plant_kernel, GenomeBlock::grid(pass), pass);
}

void advance(const Pass& pass, int depth, const Queue& queue) {
  constexpr void (*kKernels[kMaxTurns])(Pass, int) = {advance_kernel<0>, advance_kernel<1>,
                                                      advance_kernel<2>, advance_kernel<3>,
                                                      advance_kernel<4>, advance_kernel<5>};
  const int room = std::min(pass.game_count, kSharedBranches);
  Grid grid = GenomeBlock::grid(pass);
  grid.shared_bytes = room * sizeof(Branches);
  queue.launch_early(kKernels[depth], grid, pass, room);
}

}  // namespace neurowordle::cuda
