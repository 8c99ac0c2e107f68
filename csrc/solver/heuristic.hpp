// The one-step players: score every guess, play the best, and repeat.
#pragma once

#include "solver/scores.hpp"
#include "solver/stop.hpp"
#include "solver/strategy.hpp"

namespace neurowordle::solver {

// Equal scores go to the first word of the lexicon; under kCandidate, to a candidate before that.
enum class Ties { kCandidate, kListed };

struct RankedGuess {
  Index id;
  double score;
  bool is_candidate;
};

// A position's table must hold legal guesses only.
struct Heuristic {
  Measure measure;
  Ties ties = Ties::kCandidate;
  Points points;

  // Every guess, best first. Those that can tell nothing come last, whatever their score.
  std::vector<RankedGuess> rank(const Position& position, int threads) const;

  // The column of the best guess, or of the heaviest candidate if it has half the weight or more.
  // Without weights, that is the first of one or two.
  int choose(const Position& position, int threads) const;

  Strategy play(const Position& start, std::optional<int> opener, int threads,
                const Stop& stop) const;
};

}  // namespace neurowordle::solver
