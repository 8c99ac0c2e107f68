// The best play where no strategy wins every game, as in hard mode's traps: the fewest losses, and
// then the fewest guesses. Only the positions that `Search` proves unwinnable are searched here.
#pragma once

#include "solver/estimate.hpp"
#include "solver/search.hpp"

namespace neurowordle::solver {

// Threads may share one. Its calls throw Stopped when asked to stop. A position needs two turns.
class FewestLosses {
 public:
  struct Choice {
    Index id;
    Outcome outcome;
  };

  FewestLosses(const Lexicon& lexicon, const Stop& stop);

  Outcome of_guess(const Position& position, int column);
  Choice best_guess(const Position& position);

 private:
  // Exact if it is below `limit`, and otherwise a lower bound of at least `limit`.
  Outcome of_guess(const Position& position, int column, Outcome limit);
  Outcome of_position(const Position& position);

  BoundCache cache_;
  Search search_;
  const Stop& stop_;
};

}  // namespace neurowordle::solver
