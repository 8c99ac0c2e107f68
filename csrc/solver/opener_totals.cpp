#include "solver/opener_totals.hpp"

#include <utility>

namespace neurowordle::solver {

OpenerTotals::OpenerTotals(const Lexicon& lexicon, size_t cache_bytes, int threads)
    : table_(PatternTable::of_board(lexicon, {}, threads)),
      cache_(lexicon, cache_bytes),
      threads_(threads) {}

void OpenerTotals::find(std::span<const AnyWord> openers, const Stop& stop) {
  const Position start = Position::whole(table_, lexicon().turns());
  Search search(cache_, kEveryGuess, stop);
  try {
    for_each_opener(0, int(openers.size()), threads_, [&](int opener, int threads) {
      const int column = table_.column_of(openers[opener]);
      const Cost cost = search.cost_of_guess(start, column, kUnwinnable, threads);
      const std::lock_guard lock(mutex_);
      results_.push_back({table_.id(column), Bound{cost, true}});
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
