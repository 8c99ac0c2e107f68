// Plays one turn and grows the trees, as tree.cu does, but for games whose courses differ: some on
// a board have their guess forced, or stop after it. It also counts the figures by turn.
//
// A board can be left by several guesses here, so its children are found in a hash table.
//
// Shapes: [genomes, games] games move from the nodes of one depth to those of the next.
// Threads: a block takes one genome, and its threads stride over that genome's games.
// Shared memory: 46 KB, for the table and a bit for each node. A batch of more than 2,688 games
//   keeps its table in global memory.
#include "population/cuda/queries.cuh"

namespace neurowordle::cuda {
namespace {

constexpr int kSharedSlots = 3584;
constexpr int kMostSharedGames = kSharedSlots * 3 / 4;
constexpr int kSlotsPerGame = 2;
constexpr int kTurnCodeBits = 33;

// The boards that one genome's guesses led to, with open addressing.
struct BoardTable {
  // A board's marks. Those bits above them are its place among the new nodes.
  static constexpr uint32_t kWasChosen = 1, kGoesOn = 2, kMarkBits = 2;

  unsigned long long* keys;  // the parent, then the code of the turn; 0 in a free slot
  uint32_t* marks;
  int size;

  struct Found {
    int slot;
    bool is_new;
  };

  // The turn is no win, so its code is not 0.
  __device__ Found insert(int parent, const Turn& turn) const {
    const unsigned long long key = uint64_t(parent) << kTurnCodeBits | code_of(turn);
    constexpr uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;  // spreads the key over the high bits
    for (int slot = __umulhi(key * kGoldenRatio >> 32, size);;
         slot = slot + 1 < size ? slot + 1 : 0) {
      const unsigned long long held = atomicCAS(&keys[slot], 0, key);
      if (held == 0 || held == key) return {slot, held == 0};
    }
  }

  __device__ int parent(int slot) const { return int(keys[slot] >> kTurnCodeBits); }
};

// What one thread has seen. The first five are those of TurnFigures.
struct Counts {
  int games, wins, boards, boards_after, inconsistent;
  int stopped;
  int new_boards, new_nodes;  // a board gets no node if all its games stop there
};

// One genome's nodes at one depth. In the table and in `chosen_on`, they count from 0.
struct Level {
  GenomeBlock genome;
  int depth;
  Span nodes;
  BoardTable table;
  uint32_t* chosen_on;  // a bit for each node on which the network's guess was played
  int* child_count;

  __device__ Course course(int game) const { return genome.pass.courses.of(genome.index, game); }

  __device__ Guess guess(const Course& course, int node) const {
    return course.is_own(depth) ? genome.choice(node) : course.forced[depth];
  }
};

__device__ bool fits_clues(const Word& word, const Board& board, int depth) {
  bool fits = true;
#pragma unroll
  for (int turn = 0; turn < kTurnSlots; ++turn) {
    if (turn < depth) fits &= is_consistent(word, board.turns[turn]);
  }
  return fits;
}

__device__ void count_choice(const Level& level, const Game& game, const Word& choice,
                             Counts& counts) {
  const int node = game.node - level.nodes.first;
  const uint32_t bit = 1u << node % 32;
  ++counts.games;
  counts.wins += game.tiles.all_green();
  counts.boards += (atomicOr(&level.chosen_on[node / 32], bit) & bit) == 0;
  counts.inconsistent += !fits_clues(
      choice, load_whole(level.genome.pass.nodes[game.node]).position.board, level.depth);
}

// Enters the board that a miss leads to. A game that goes on holds that board's slot in place of
// its node, until move_to_child.
__device__ void leave_board(const Level& level, const Course& course, const Word& guess, Game& game,
                            Counts& counts) {
  const bool goes_on = level.depth + 1 < course.end;
  const auto [slot, is_new] =
      level.table.insert(game.node - level.nodes.first, {guess, game.tiles});
  const uint32_t marks = (course.is_own(level.depth) ? BoardTable::kWasChosen : 0) |
                         (goes_on ? BoardTable::kGoesOn : 0);
  const uint32_t new_marks = marks & ~atomicOr(&level.table.marks[slot], marks);
  counts.new_boards += is_new;
  counts.boards_after += (new_marks & BoardTable::kWasChosen) != 0;
  counts.stopped += !goes_on;

  game.creates_child = new_marks & BoardTable::kGoesOn;
  if (game.creates_child) {
    atomicOr(&level.table.marks[slot], atomicAdd(level.child_count, 1) << BoardTable::kMarkBits);
    ++counts.new_nodes;
  }
  if (goes_on) {
    game.node = slot;
  } else {
    game.state = Game::State::kLost;
  }
}

__device__ void play_guess(const Level& level, int index, Counts& counts) {
  const GenomeBlock& genome = level.genome;
  Game game = load_whole(genome.game(index));
  if (game.state != Game::State::kPlaying) return;
  const Course course = level.course(index);
  const Guess guess = level.guess(course, game.node);
  if (!guess.exists()) {
    genome.game(index).state = Game::State::kLost;
    return;
  }

  game.tiles = feedback(guess.word, genome.answer(index).word);
  game.guesses = uint8_t(level.depth + 1);
  if (genome.pass.by_turn && course.is_own(level.depth)) {
    count_choice(level, game, guess.word, counts);
  }
  if (game.tiles.all_green()) {
    game.state = Game::State::kWon;
  } else {
    leave_board(level, course, guess.word, game, counts);
  }
  store_whole(game, genome.game(index));
  genome.keep_move(index, level.depth, guess, game.tiles);
}

// As Position::add, but with no index that varies, which keeps the node in registers.
__device__ Node child_of(Node node, int parent, int depth, const Guess& guess, Tiles tiles) {
  const auto set_if = [](bool is_latest, auto& place, auto value) {
    place = is_latest ? value : +place;
  };
#pragma unroll
  for (int turn = 0; turn < kTurnSlots; ++turn) {
    Turn& row = node.position.board.turns[turn];
#pragma unroll
    for (int i = 0; i < kWordLength; ++i) set_if(turn == depth, row.guess[i], guess.word[i]);
    set_if(turn == depth, row.tiles.pattern, tiles.pattern);
    set_if(turn == depth, node.position.played[turn], guess.action);
    if (turn > 0) set_if(turn == depth, node.ancestors[turn - 1], parent);
  }
  node.position.board.turn_count = uint8_t(depth + 1);
  return node;
}

__device__ void move_to_child(const Level& level, int index, int first_child) {
  const GenomeBlock& genome = level.genome;
  const Game game = load_whole(genome.game(index));
  if (game.state != Game::State::kPlaying) return;
  const int slot = game.node;
  const int child = first_child + int(level.table.marks[slot] >> BoardTable::kMarkBits);
  genome.game(index).node = child;
  if (!game.creates_child) return;

  const int parent = level.nodes.first + level.table.parent(slot);
  const Guess guess = level.guess(level.course(index), parent);
  store_whole(
      child_of(load_whole(genome.pass.nodes[parent]), parent, level.depth, guess, game.tiles),
      genome.pass.nodes[child]);
  genome.pass.choices[child] = {};
}

// The whole warp calls this together.
__device__ void add_to(int32_t& total, int own) {
  const int sum = sum_in_warp(own);
  if (lane() == 0 && sum != 0) atomicAdd(&total, sum);
}

__device__ void report(const GenomeBlock& genome, int depth, const Counts& counts) {
  if (depth + 1 < kMaxTurns) {
    GenomeResult& result = genome.pass.results[genome.index];
    add_to(result.stopped[depth], counts.stopped);
    // The tally adds the nodes.
    add_to(result.boards_by_turn[depth + 1], counts.new_boards - counts.new_nodes);
  }
  if (!genome.pass.by_turn) return;
  TurnFigures& figures = genome.pass.by_turn[genome.index];
  add_to(figures.games[depth], counts.games);
  add_to(figures.wins[depth], counts.wins);
  add_to(figures.boards[depth], counts.boards);
  add_to(figures.boards_after[depth], counts.boards_after);
  add_to(figures.inconsistent[depth], counts.inconsistent);
}

__global__ void __launch_bounds__(GenomeBlock::kMostThreads, 2)
    follow_courses_kernel(const __grid_constant__ Pass pass, const int depth) {
  __shared__ unsigned long long shared_keys[kSharedSlots];
  __shared__ uint32_t shared_marks[kSharedSlots];
  __shared__ uint32_t chosen_on[kMaxWords / 32];
  __shared__ int child_count;
  take_turn(pass.is_alone);
  const GenomeBlock genome{pass};
  const int slots = kSlotsPerGame * pass.game_count;
  const size_t first_slot = size_t(genome.index) * slots;
  const BoardTable table =
      pass.game_count <= kMostSharedGames
          ? BoardTable{shared_keys, shared_marks, min(slots, kSharedSlots)}
          : BoardTable{pass.board_keys + first_slot, pass.board_marks + first_slot, slots};
  const Level level{genome, depth, pass.span(depth, genome.index), table, chosen_on, &child_count};

  genome.for_each(table.size, [&](int slot) { table.keys[slot] = table.marks[slot] = 0; });
  genome.for_each(ceil_div(level.nodes.count, 32), [&](int word) { chosen_on[word] = 0; });
  if (threadIdx.x == 0) child_count = 0;
  __syncthreads();
  Counts counts{};
  genome.for_each(pass.game_count, [&](int game) { play_guess(level, game, counts); });
  report(genome, depth, counts);
  if (depth + 1 == pass.courses.levels()) return;

  const Span children = genome.claim(depth + 1, counts.new_nodes).all;
  genome.for_each(pass.game_count, [&](int game) { move_to_child(level, game, children.first); });
  list_queries(genome, depth + 1, children, reinterpret_cast<int*>(shared_marks), kSharedSlots);
}

}  // namespace

int global_board_slots(int games) { return games <= kMostSharedGames ? 0 : kSlotsPerGame * games; }

bool courses_differ(const Pass& pass, int depth) {
  const Courses& courses = pass.courses;
  const bool may_be_forced = depth < courses.most_forced && (depth > 0 || courses.start_width > 0);
  const bool may_stop = depth + 1 >= courses.end_after(courses.fewest_forced);
  return pass.by_turn || may_be_forced || (may_stop && depth + 1 < kMaxTurns);
}

void follow_courses(const Pass& pass, int depth, const Queue& queue) {
  queue.launch_early(follow_courses_kernel, GenomeBlock::grid(pass), pass, depth);
}

}  // namespace neurowordle::cuda
