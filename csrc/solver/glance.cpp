#include "solver/glance.hpp"

#include <algorithm>

namespace neurowordle::solver {

// With a total weight of W, a guess that can't be the answer costs at least 2W. A candidate saves
// its own weight on that, and then pays once more for each word that is not the heaviest of its
// bucket. That bound is the guess's cost if the turns allow its buckets to be guessed one by one.
Bound glance(const Position& position) {
  const int n = position.size();
  if (position.turns < std::min(n, 2)) return {kUnwinnable, true};
  if (n <= 2 || n > kMostForGlance) return {position.least_cost(), n <= 2};

  const PatternTable& table = *position.table;
  const Cost twice = 2 * position.weight();
  const int largest_plain_bucket = position.turns > 2 ? 2 : 1;
  Bound lowest{twice + 1, false};
  for (const int guess : position.rows) {
    Bound own{twice - table.weight(guess), true};
    if (own.value >= lowest.value) break;  // the later candidates are no heavier
    Pattern patterns[kMostForGlance];
    uint64_t seen[4] = {};  // a quick filter, by the lowest byte of a pattern
    for (int i = 0; i < n && own.value < lowest.value; ++i) {
      const uint8_t low = uint8_t(patterns[i] = table.pattern(position.rows[i], guess));
      if (seen[low / 64] >> low % 64 & 1) {
        const auto earlier = std::count(patterns, patterns + i, patterns[i]);
        own.value += earlier > 0 ? table.weight(position.rows[i]) : 0;
        own.exact &= earlier < largest_plain_bucket;
      }
      seen[low / 64] |= uint64_t(1) << low % 64;
    }
    if (own.value < lowest.value) lowest = own;
  }
  return {std::min(lowest.value, twice), lowest.exact};
}

}  // namespace neurowordle::solver
