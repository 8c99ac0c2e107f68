#include "solver/heuristic.hpp"

#include <algorithm>
#include <tuple>

namespace neurowordle::solver {
namespace {

// Lower is better.
using Standing = std::tuple<bool, int64_t, bool, Index>;

Standing standing_of(const Position& position, int column, int64_t penalty, Ties ties) {
  const bool preferred = ties == Ties::kCandidate && position.is_candidate(column);
  return {!position.is_useful(column), penalty, !preferred, position.table->id(column)};
}

}  // namespace

std::vector<RankedGuess> Heuristic::rank(const Position& position, int threads) const {
  const std::vector<int64_t> penalty = penalties(position, measure, points, threads);
  std::vector<std::pair<Standing, int>> order;
  for (int column = 0; column < int(penalty.size()); ++column) {
    order.emplace_back(standing_of(position, column, penalty[column], ties), column);
  }
  std::ranges::sort(order);
  std::vector<RankedGuess> ranking;
  for (const auto& [standing, column] : order) {
    ranking.push_back({position.table->id(column), score_of(penalty[column], measure, position),
                       position.is_candidate(column)});
  }
  return ranking;
}

int Heuristic::choose(const Position& position, int threads) const {
  int best = position.rows.front();
  if (2 * position.heaviest() >= position.weight()) return best;
  const std::vector<int64_t> penalty = penalties(position, measure, points, threads);
  Standing best_standing = standing_of(position, best, penalty[best], ties);
  for (int column = 0; column < int(penalty.size()); ++column) {
    if (penalty[column] > penalty[best]) continue;
    const Standing standing = standing_of(position, column, penalty[column], ties);
    if (standing < best_standing) std::tie(best, best_standing) = std::pair(column, standing);
  }
  return best;
}

Strategy Heuristic::play(const Position& start, std::optional<int> opener, int threads,
                         const Stop& stop) const {
  const auto choose_next = [&](const Position& position) {
    stop.check();
    return choose(position, 1);
  };
  return play_out(start, opener ? *opener : choose(start, threads), choose_next, threads);
}

}  // namespace neurowordle::solver
