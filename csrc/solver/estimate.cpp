#include "solver/estimate.hpp"

#include "common/parallel.hpp"
#include "solver/heuristic.hpp"

namespace neurowordle::solver {

int best_of_two_turns(const Position& position) {
  const PatternTable& table = *position.table;
  std::vector<Reach> wins = position.reaches();
  for (const int row : position.rows) wins[row] -= table.weight(row);
  int best = position.rows.front();
  for (const int row : position.rows) best = wins[row] > wins[best] ? row : best;
  const Reach most = table.kernels().highest(wins.data(), table.width());
  return most == wins[best] ? best : int(std::ranges::find(wins, most) - wins.begin());
}

std::vector<Outcome> estimate(const Position& position, std::span<const int> columns, int threads,
                              const Stop& stop) {
  const Heuristic buckets{Measure::kBuckets};
  const auto choose = [&](const Position& next) -> int {
    stop.check();
    if (next.turns == 1) return next.rows.front();
    return next.turns == 2 ? best_of_two_turns(next) : buckets.choose(next, 1);
  };
  std::vector<Outcome> estimates(columns.size());
  parallel_for(int(columns.size()), threads, [&](int index, int) {
    const Strategy games = play_out(position, columns[index], choose, 1);
    estimates[index] = outcome_of(games, position.table->lexicon());
  });
  return estimates;
}

}  // namespace neurowordle::solver
