// A game's course: the guesses that are forced on it, and the turn after which it stops.
//
// Every game is played from the empty board. A start board is the forced guesses that lead to it,
// so games from different starts meet in one tree, and share every board that they have in common.
#pragma once

#include "model/policy_model.hpp"

namespace neurowordle {

// A word to play, and its index among the actions.
struct alignas(8) Guess {
  Word word{};
  int16_t action = kNoAction;

  NW_INLINE bool exists() const { return action != kNoAction; }
};

// Turns count from 0 here. The network chooses from turn `forced_turns` until `end`.
struct Course {
  const Guess* forced;
  int forced_turns;
  int end;

  NW_INLINE bool is_own(int turn) const { return turn >= forced_turns; }
};

// The courses of an evaluation's games. A row of guesses ends early at one that does not exist.
struct Courses {
  const Guess* openers;  // [genomes, opener_width]
  int opener_width;      // at least 1
  const Guess* starts;   // [games, start_width] or [genomes, games, start_width]
  int start_width;       // 0 if every game starts from the empty board
  int start_stride;      // how many games apart consecutive genomes' starts lie
  int depth;
  int own_turns;
  int fewest_forced, most_forced;  // the range of the games' forced_turns

  bool operator==(const Courses&) const = default;

  NW_INLINE int end_after(int forced_turns) const {
    return forced_turns + own_turns < depth ? forced_turns + own_turns : depth;
  }

  // How many turns the longest game may last.
  NW_INLINE int levels() const { return end_after(most_forced); }

  NW_INLINE const Guess* opener(int genome) const { return openers + genome * opener_width; }

  NW_INLINE const Guess* start(int genome, int game) const {
    return starts + (size_t(genome) * start_stride + game) * start_width;
  }

  // If it has none, the game plays the genome's opener.
  NW_INLINE bool has_start(int genome, int game) const {
    return start_width > 0 && start(genome, game)->exists();
  }

  // The courses of the genomes from this one on.
  Courses from(int genome) const {
    Courses later = *this;
    later.openers = opener(genome);
    later.starts = start(genome, 0);
    return later;
  }

  NW_INLINE Course of(int genome, int game) const {
    const bool is_started = has_start(genome, game);
    const Guess* forced = is_started ? start(genome, game) : opener(genome);
    const int width = is_started ? start_width : opener_width;
    int count = 0;
    while (count < width && forced[count].exists()) ++count;
    return {forced, count, end_after(count)};
  }
};

// A number below 2^33 that is the same for two turns only if their guesses and tiles are.
NW_INLINE uint64_t code_of(const Turn& turn) {
  uint32_t word = 0;
  for (const Letter letter : turn.guess) word = word << 5 | letter;
  return uint64_t{word} << 8 | turn.tiles.pattern;
}

}  // namespace neurowordle
