// A quick upper bound on the cost of a guess: what `buckets` makes of the game after it.
#pragma once

#include "solver/stop.hpp"
#include "solver/strategy.hpp"

namespace neurowordle::solver {

// The best guess with two turns left. The last row wins the heaviest word of each bucket, so this
// is the guess whose buckets' heaviest words weigh most, or among those the likeliest to win now.
int best_of_two_turns(const Position& position);

// One for each column. The last two rows are played as well as they can be, so with three turns or
// fewer no play after the guess does better.
std::vector<Outcome> estimate(const Position& position, std::span<const int> columns, int threads,
                              const Stop& stop);

}  // namespace neurowordle::solver
