// Absurdle: Wordle against an adversary, who picks no answer and keeps as many as possible.
#pragma once

#include "solver/position.hpp"
#include "solver/stop.hpp"

namespace neurowordle::solver {

// The tiles of the largest bucket. Ties go to the fewest greens, then to the fewest yellows, then
// to the lowest pattern read from the left with grey < yellow < green.
AnyTiles adversary_reply(const AnyWord& guess, std::span<const AnyWord> remaining);

struct AbsurdleWin {
  std::vector<Index> guesses;  // ids in the lexicon
  bool proven;                 // that no win is shorter
};

// Finds some win, and then shorter ones until there is none or it is stopped. The table must hold
// legal guesses only, and no weights.
AbsurdleWin shortest_absurdle_win(const PatternTable& table, const Stop& stop);

}  // namespace neurowordle::solver
