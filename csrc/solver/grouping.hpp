// Sorting candidates into buckets one guess at a time, for words of any length. The kernels are
// faster, but this serves what they can't: many long words, and scores that need whole buckets.
#pragma once

#include <functional>

#include "solver/position.hpp"

namespace neurowordle::solver {

// The buckets of one guess, numbered from 0 in the order of their first candidates.
struct Grouping {
  std::span<const Index> bucket_of;  // for each candidate
  int buckets;
};

// The result lies in memory of this thread's own, and lasts until it groups again.
Grouping group(std::span<const Pattern> patterns, int length);

// Calls visit(column, grouping) for the columns from `first` to `last`, multiples of kBlock.
void for_each_grouping(const Position& position, int first, int last,
                       const std::function<void(int, const Grouping&)>& visit);

// Whether the kernels can group these candidates.
inline bool suits_kernels(const Position& position) {
  return position.table->planes() == 1 || position.size() <= kMostWithSeveralPlanes;
}

// Calls work(first, last) on ranges of columns that cover the table, on several threads.
void in_column_ranges(const PatternTable& table, int threads,
                      const std::function<void(int, int)>& work);

}  // namespace neurowordle::solver
