// Branch and bound on the cost of a position, as outcome.hpp defines it.
//
// It differs from the solvers' exact search in its aim. That one must win every game. With every
// legal word as a possible answer this is seldom possible and never wise, so here a loss has a
// price.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "advice/options.hpp"

namespace neurowordle::advice {

constexpr int kEveryGuess = 1 << 24;

struct Choice {
  Outcome outcome;
  int column = -1;  // none, if no guess costs less than the limit
};

// For one thread. Its calls throw what Work throws.
class Search {
 public:
  // About `breadth` guesses are tried in a position. Short of kEveryGuess, an outcome is that of a
  // real strategy, but it may not be the best. In a position that weighs less than `negligible`,
  // any candidate that loses no game is good enough.
  Search(Cost loss_price, int breadth, Cost negligible, Work& work)
      : loss_price_(loss_price), breadth_(breadth), negligible_(negligible), work_(work) {}

  // These give the outcome if it costs less than `limit`, and otherwise one that costs at least
  // that. A column, given or returned, makes sense only if the table holds just legal guesses.
  Outcome after_guess(const Position& position, int column, Cost limit);
  Choice best_guess(const Position& position, Cost limit);

 private:
  struct Known {
    Outcome outcome;
    bool is_final = false;  // if not, its cost is a lower bound
    bool is_scanned = false;
  };
  using Partitions = std::unordered_set<uint64_t>;

  bool is_exact() const { return breadth_ == kEveryGuess; }
  Known& known_about(const Position& position);
  Outcome solve(const Position& position, Cost limit);
  Cost scanned_floor(const Position& position);
  std::vector<Option> options_of_candidates(const Position& position);
  void try_options(const Position& position, std::span<const Option> options, Choice& best,
                   Partitions& tried_partitions);

  const Cost loss_price_;
  const int breadth_;
  const Cost negligible_;
  Work& work_;
  std::unordered_map<uint64_t, Known> known_;  // by a hash of the position
};

}  // namespace neurowordle::advice
