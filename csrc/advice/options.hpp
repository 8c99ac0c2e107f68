// Finding the guesses that are worth a search, in two steps: a vectorised scan of every legal
// guess for its reach, and then a closer look at the buckets of the most promising.
//
// Reach is defined in solver/kernels.hpp. With candidates of total weight W, a guess costs at least
// 3W - reach.
#pragma once

#include "advice/outcome.hpp"
#include "advice/work.hpp"

namespace neurowordle::advice {

// What one guess's buckets say about its cost.
struct Option {
  int column;
  Outcome floor;       // no play after the guess does better
  bool is_settled;     // every bucket is trivial, so the floor is the true outcome
  double estimate;     // of the cost; only for ordering
  uint64_t partition;  // a hash; the same for guesses that split the candidates alike
};

// The options of those columns that can win or tell anything new, lowest estimate first.
std::vector<Option> options_of(const Position& position, std::span<const int> columns,
                               Cost loss_price, Work& work);

// So many columns of the highest reach. To save time, very light candidates are left out of it.
std::vector<int> promising_columns(const Position& position, int count, Work& work);

// Every column whose reach is at least `needed`.
std::vector<int> columns_that_reach(const Position& position, Cost needed, Work& work);

// The work of finding the reach of every column.
int64_t work_of_scan(const Position& position);

}  // namespace neurowordle::advice
