#include "solver/strategy.hpp"

#include "common/parallel.hpp"

namespace neurowordle::solver {
namespace {

void play(const Position& position, int column, const Chooser& choose, int threads,
          Strategy& games) {
  const PatternTable& table = *position.table;
  auto game = games.begin();
  for (const int row : position.rows) {
    game = std::ranges::lower_bound(game, games.end(), table.id(row), {}, &Game::answer);
    game->guesses.push_back(table.id(column));
  }
  if (position.turns == 1) return;
  const Split split(position, column);
  parallel_for(int(split.buckets().size()), threads, [&](int index, int) {
    Position next = split.after(split.buckets()[index]);
    if (next.size() <= 2) return play(next, next.rows.front(), choose, 1, games);
    std::optional<PatternTable> storage;
    next = next.with_legal_guesses(storage);
    play(next, choose(next), choose, 1, games);
  });
}

}  // namespace

Strategy play_out(const Position& start, int opener, const Chooser& choose, int threads) {
  Strategy games;
  for (const int row : start.rows) games.push_back({start.table->id(row)});
  play(start, opener, choose, threads, games);
  return games;
}

Outcome outcome_of(const Strategy& games, const Lexicon& lexicon) {
  Outcome outcome;
  for (const Game& game : games) {
    const Cost weight = lexicon.weight(game.answer);
    outcome.lost += game.is_won() ? 0 : weight;
    outcome.total += weight * game.cost();
  }
  return outcome;
}

}  // namespace neurowordle::solver
