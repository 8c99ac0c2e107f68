// From a rule for choosing guesses to the games that it plays.
#pragma once

#include <compare>
#include <functional>

#include "solver/position.hpp"

namespace neurowordle::solver {

// A game is won if its last guess is the answer. A lost one stops when the turns run out.
struct Game {
  Index answer;  // words are ids in the lexicon
  std::vector<Index> guesses;

  bool is_won() const { return !guesses.empty() && guesses.back() == answer; }
  int cost() const { return int(guesses.size()) + !is_won(); }
};

using Strategy = std::vector<Game>;  // a game for each candidate, by rising id

// Of all the candidates' games, each counted by its answer's weight. Less is better.
struct Outcome {
  Cost lost = 0;
  Cost total = 0;  // a lost game counts one guess more than it had

  auto operator<=>(const Outcome&) const = default;
};

Outcome outcome_of(const Strategy& games, const Lexicon& lexicon);

// Gives a column of the position's table, whose guesses are all legal. Threads share it.
using Chooser = std::function<int(const Position&)>;

// Plays every candidate at once: games that show the same tiles share one choice.
Strategy play_out(const Position& start, int opener, const Chooser& choose, int threads);

}  // namespace neurowordle::solver
