// Branch and bound on the cost of a position: the least total of guesses, over its candidates, of a
// strategy that wins every game in the turns that remain. Each game counts its answer's weight.
//
// With a total weight of W, all the candidates pay for the next guess, all but that guess pay for a
// second, and at most one in each bucket escapes a third. So a guess costs at least 3W - reach.
// Every other bound here is a sum of those.
#pragma once

#include <limits>

#include "solver/glance.hpp"
#include "solver/stop.hpp"
#include "solver/strategy.hpp"

namespace neurowordle::solver {

constexpr int kEveryGuess = std::numeric_limits<int>::max();

// Threads may share one search. Its calls throw Stopped when asked to stop. Where a call names a
// guess, the position's table must hold legal guesses only.
class Search {
 public:
  // Only the `breadth` guesses of highest reach are tried in a position. Short of kEveryGuess, a
  // cost is that of a real strategy, but it may not be the least. A cache serves one breadth.
  Search(BoundCache& cache, int breadth, const Stop& stop);

  // These give the cost if it is below `limit`, and otherwise a lower bound of at least `limit`.
  Cost cost(const Position& position, Cost limit);
  Cost cost_of_guess(const Position& position, int column, Cost limit, int threads = 1);

  // A lower bound on the cost of a guess, from the cache and one pass over each other bucket.
  Cost bound_of_guess(const Position& position, int column);

  // A strategy at the cost of that guess, which must be winnable. It doesn't depend on what the
  // cache holds, and so not on the threads either.
  Strategy strategy(const Position& position, int column, int threads);
  // The same from the best guess. The position must be winnable.
  Strategy best_strategy(const Position& position);

 private:
  struct Choice {
    Cost cost;
    Index id;
  };
  // A bucket whose cost is not plain at a glance.
  struct OpenBucket {
    Position position;
    Fingerprint key;
    Bound bound;
    bool is_cached;
  };

  // Lists the open buckets, and returns the sum of all the bounds. Stops once that meets the limit.
  Cost bound_buckets(const Position& position, const Split& split, Cost limit,
                     std::vector<OpenBucket>& open);
  int best_column(const Position& position);
  // The first guess that costs least, if that is below `limit`. None costs less than `floor`.
  std::optional<Choice> best_guess(const Position& position, Cost floor, Cost limit);

  BoundCache& cache_;
  const int breadth_;
  const Stop& stop_;
};

}  // namespace neurowordle::solver
