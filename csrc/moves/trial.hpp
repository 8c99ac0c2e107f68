// A trial: many mutants of one network, the centre, each choose a move on the same board.
//
// Gaussian noise on a layer's weights shifts each neuron's sum by an independent amount, in
// proportion to the length of the layer's input. On one board nothing else of that noise can be
// seen, so a mutant is drawn as those shifts alone: a random sign for each neuron. Neurons that do
// not fire in the centre are left alone. Mutants come in pairs with opposite signs. Pair 0 is not
// mutated, so its move is the centre's.
//
// A neuron's *credit* is the sum over the pairs of its sign times the pair's advantage. Both
// devices take every formula from this file.
#pragma once

#include "common/random.hpp"
#include "model/action_filter.hpp"
#include "moves/layers.hpp"

namespace neurowordle::moves {

constexpr int kMutantGroup = 16;  // the number of mutants is a multiple of this
constexpr int kMostMutants = 256;

// A game in progress. Its guesses index the words, and end early at kNoAction.
struct Game {
  int32_t answer;
  FixedArray<int32_t, kTurnSlots> guesses;
};

// What a move does to the games that reach a board.
struct Split {
  int32_t missed = 0;   // games that it does not win
  int32_t unsplit = 0;  // those, less the distinct boards among them

  // `seen` has a bit for each pattern, and starts as zeros.
  NW_INLINE void add(Tiles tiles, uint32_t* seen) {
    uint32_t& word = seen[tiles.pattern / 32];
    const uint32_t bit = 1u << tiles.pattern % 32;
    missed += !tiles.all_green();
    unsplit += (word & bit) != 0;
    word |= bit;
  }
};

constexpr int kPatternWords = ceil_div(kPatternCount, 32);

// What a trial needs of the word lists, on the device where it runs.
struct Tables {
  const Word* answers;
  const Word* words;              // the actions, then the other words that may be forced
  const int32_t* answer_actions;  // negative for an answer that is no action
  ActionFilter answer_filter, action_filter;
  const Split* opener_splits;  // of every answer by each action, which would be slow to redo
  Mask mask;

  NW_INLINE Position position_of(const Game& game) const {
    Position position;
    for (const int guess : game.guesses) {
      if (guess == kNoAction) break;
      const bool is_action = guess < action_filter.action_count;
      position.add({words[guess], feedback(words[guess], answers[game.answer])},
                   is_action ? guess : kNoAction);
    }
    return position;
  }
};

struct Outcome {
  int32_t move;  // an action, or kNoAction if the mask allows none
  int32_t rank;  // the allowed actions scored above the game's answer; 0 on the empty board
  float cost;
};

// With one or two games on a board, the best move is one of their answers. A board with more is
// *crowded*: its best move may be a probe, far from any answer.
NW_INLINE bool is_crowded(int games) { return games > 2; }

// How the mutants of one trial are drawn and graded.
struct Terms {
  float sigma_factor, split_weight, rank_weight, temperature;
  bool is_leap;

  NW_INLINE float cost(Split split, int rank) const {
    return float(split.missed) + split_weight * float(split.unsplit) +
           rank_weight * logf(float(1 + rank));
  }

  // How much better the first of a pair did than the second. `lowest` is the trial's lowest cost.
  // Most leaps land badly, which would hold the centre where it is, so there only gains count.
  NW_INLINE float advantage(const Outcome* outcomes, int pair, float lowest) const {
    const float ceiling = is_leap ? outcomes[0].cost : INFINITY;
    const auto worth = [&](int mutant) {
      return expf((lowest - fminf(outcomes[mutant].cost, ceiling)) / temperature);
    };
    return worth(2 * pair) - worth(2 * pair + 1);
  }
};

struct TrialSettings {
  uint64_t seed = 0, generation = 0;
  PerLayer sigmas{};  // the standard deviation of a weight's noise, before the trial's factor
  float sigma_exponent = 0;
  float leap_share = 0, leap_size = 1;
  Vector<kMaxTurns> split_weights{};  // by the number of rows on the board
  float rank_weight = 0, crowded_rank_weight = 0;
  float temperature = 1;

  // A share of the trials on crowded boards are *leaps*, whose mutations are many times as large.
  NW_INLINE Terms terms(int board, int rows, int games) const {
    const RandomBits bits = signs(board, 0, 0);  // pair 0 needs no signs
    const bool is_leap = is_crowded(games) && radius_uniform(bits[0]) < leap_share;
    const float leap = is_leap ? powf(leap_size, (1 + radius_uniform(bits[1])) / 2) : 1;
    return {powf(float(games), sigma_exponent) * leap, split_weights[rows],
            is_leap             ? 0
            : is_crowded(games) ? crowded_rank_weight
                                : rank_weight,
            temperature, is_leap};
  }

  // Bit i is set if neuron 128 * group + i is shifted down in the pair's first mutant.
  NW_INLINE RandomBits signs(int board, int pair, int group) const {
    return NoiseStream{seed, generation, uint32_t(board)}.group(pair * kSignGroups + group);
  }

  static constexpr int kSignGroups = kNeurons / 128;
  static_assert(kNeurons % 128 == 0);
};

// Scales a trial's advantages toward a mean square of 1, so that the boards are heard alike. The
// constant keeps a trial quiet if only a few of its pairs differ.
NW_INLINE float advantage_scale(float sum_of_squares, int pairs) {
  return 1 / (sqrtf(sum_of_squares / float(pairs)) + 0.3f);
}

}  // namespace neurowordle::moves
