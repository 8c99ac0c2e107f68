#include "solver/fewest_losses.hpp"

#include <algorithm>
#include <numeric>

namespace neurowordle::solver {
namespace {

constexpr size_t kCacheBytes = size_t(64) << 20;
constexpr Outcome kNoLimit{.lost = kUnwinnable};

}  // namespace

FewestLosses::FewestLosses(const Lexicon& lexicon, const Stop& stop)
    : cache_(lexicon, kCacheBytes), search_(cache_, kEveryGuess, stop), stop_(stop) {}

Outcome FewestLosses::of_guess(const Position& position, int column) {
  return of_guess(position, column, kNoLimit);
}

Outcome FewestLosses::of_guess(const Position& position, int column, Outcome limit) {
  stop_.check();
  const Split split(position, column);
  // The least cost holds here too, since a game that is lost pays for one more guess.
  Outcome sum{.total = position.weight()};
  for (const Bucket& bucket : split.buckets()) sum.total += split.least_cost(bucket);
  for (const Bucket& bucket : split.buckets()) {
    if (sum >= limit) break;
    const Outcome next = of_position(split.after(bucket));
    sum.lost += next.lost;
    sum.total += next.total - split.least_cost(bucket);
  }
  return sum;
}

Outcome FewestLosses::of_position(const Position& position) {
  if (position.turns == 1) return {position.weight() - position.heaviest(), position.least_cost()};
  const Cost total = search_.cost(position, kUnwinnable);
  return total < kUnwinnable ? Outcome{0, total} : best_guess(position).outcome;
}

FewestLosses::Choice FewestLosses::best_guess(const Position& given) {
  std::optional<PatternTable> storage;
  const Position position = given.with_legal_guesses(storage);
  if (position.turns == 2) {
    const int column = best_of_two_turns(position);
    return {position.table->id(column), of_guess(position, column)};
  }

  const std::vector<Reach> reaches = position.reaches();
  std::vector<int> columns(position.table->columns());
  std::iota(columns.begin(), columns.end(), 0);
  std::ranges::stable_sort(columns, std::greater{}, [&](int column) { return reaches[column]; });

  Choice best{position.table->id(columns.front()), kNoLimit};
  for (const int column : columns) {
    if (reaches[column] <= position.heaviest()) break;  // it can neither win nor tell anything
    const Outcome outcome = of_guess(position, column, best.outcome);
    if (outcome < best.outcome) best = {position.table->id(column), outcome};
  }
  return best;
}

}  // namespace neurowordle::solver
