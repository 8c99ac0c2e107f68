#include "solver/opener_totals.hpp"

#include <utility>

namespace neurowordle::solver {

OpenerTotals::OpenerTotals(const Lexicon& lexicon, size_t cache_bytes, int threads)
    : table_(PatternTable::of_board(lexicon, {}, threads)),
      cache_(lexicon, cache_bytes),
      threads_(threads) {}

Cost OpenerTotals::cost_of(const AnyWord& opener, int threads, const Stop& stop) {
  return Search(cache_, kEveryGuess, stop)
      .cost_of_guess(Position::whole(table_, lexicon().turns()), table_.column_of(opener),
                     kUnwinnable, threads);
}

void OpenerTotals::find(std::span<const AnyWord> openers, const Stop& stop) {
  try {
    for_each_opener(0, int(openers.size()), threads_, [&](int opener, int threads) {
      const Cost cost = cost_of(openers[opener], threads, stop);
      const std::lock_guard lock(mutex_);
      results_.push_back({Index(*lexicon().find(openers[opener])), Bound{cost, true}});
    });
  } catch (const Stopped&) {
    // The results so far stand.
  }
}

std::vector<OpenerResult> OpenerTotals::take_results() {
  const std::lock_guard lock(mutex_);
  return std::exchange(results_, {});
}

}  // namespace neurowordle::solver
