// The steps of a game that tree.cu and small_tree.cu share.
#pragma once

#include "population/cuda/genome_block.cuh"

namespace neurowordle::cuda {

// Plays a game's next guess, and marks on its node's branches the pattern that it saw.
__device__ inline Game after_guess(const GenomeBlock& genome, int index, Game game, int depth,
                                   const Guess guess, const Word answer, Branches& branches) {
  if (!guess.exists()) {
    game.state = Game::State::kLost;
    return game;
  }
  game.tiles = feedback(guess.word, answer);
  game.guesses = uint8_t(depth + 1);
  if (game.tiles.all_green()) {
    game.state = Game::State::kWon;
  } else if (game.guesses == kMaxTurns) {
    game.state = Game::State::kLost;
  } else {
    const uint32_t bit = 1u << game.tiles.pattern % 32;
    game.creates_child = (atomicOr(&branches.patterns[game.tiles.pattern / 32], bit) & bit) == 0;
  }
  genome.keep_move(index, depth, guess, game.tiles);
  return game;
}

// How many of a node's children have a pattern below this one. A loop that stopped at the
// pattern's word would cost more, since a warp's patterns differ.
__device__ inline int children_below(const Branches& branches, int pattern) {
  int count = 0;
#pragma unroll
  for (int word = 0; word < ceil_div(kPatternCount, 32); ++word) {
    const uint32_t lowest_bits = __funnelshift_lc(~0u, 0, max(pattern - 32 * word, 0));
    count += __popc(branches.patterns[word] & lowest_bits);
  }
  return count;
}

// `node` is a copy of the parent.
template <int Depth>
__device__ Node child_from(Node node, int parent, const Guess guess, Tiles tiles) {
  node.position.board.turn_count = Depth;  // as it was, but a constant keeps the node in registers
  node.position.add({guess.word, tiles}, guess.action);
  if constexpr (Depth > 0) node.ancestors[Depth - 1] = parent;
  return node;
}

}  // namespace neurowordle::cuda
