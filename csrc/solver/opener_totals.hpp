// The exact cost of each of many openers, with no strategies. The cache lasts from call to call.
#pragma once

#include "solver/optimal.hpp"

namespace neurowordle::solver {

class OpenerTotals {
 public:
  OpenerTotals(const Lexicon& lexicon, size_t cache_bytes, int threads);

  const Lexicon& lexicon() const { return table_.lexicon(); }

  // Threads may ask for different openers at the same time.
  Cost cost_of(const AnyWord& opener, int threads, const Stop& stop);

  // Returns when all have been searched, or when it is stopped.
  void find(std::span<const AnyWord> openers, const Stop& stop);
  // Those that have ended since the last call. Any thread may ask at any time.
  std::vector<OpenerResult> take_results();

 private:
  const PatternTable table_;
  BoundCache cache_;
  const int threads_;

  std::mutex mutex_;  // guards the results
  std::vector<OpenerResult> results_;
};

}  // namespace neurowordle::solver
