#include "solver/boards.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "common/parallel.hpp"
#include "common/require.hpp"

namespace neurowordle::solver {
namespace {

constexpr double kBitsPerWin = 2;  // set by trial on two and four boards

// Adds what each guess is worth on one board: its score there, in terms that don't grow with the
// board, plus its chance to solve the board. Higher is better.
void add_worth(const Heuristic& heuristic, const Position& board, int threads,
               std::span<double> worth) {
  const PatternTable& table = *board.table;
  const Measure measure = heuristic.measure;
  const std::vector<int64_t> penalty = penalties(board, measure, heuristic.points, threads);
  const double weight = double(board.weight());
  const double unit = measure == Measure::kEntropy   ? bits_per_penalty(board)
                      : measure == Measure::kLetters ? 1
                                                     : 1 / weight;
  const double start = measure == Measure::kEntropy && !table.is_weighted() ? std::log2(weight) : 0;
  for (size_t column = 0; column < worth.size(); ++column) {
    worth[column] += start - unit * double(penalty[column]);
  }
  const double per_win = measure == Measure::kEntropy ? kBitsPerWin : 1;
  for (const int row : board.rows) worth[row] += per_win * table.weight(row) / weight;
}

// Lower is better.
using JointStanding = std::tuple<int, double, bool, Index>;

class Judge {
 public:
  Judge(const Heuristic& heuristic, std::span<const Position> boards, int threads)
      : ties_(heuristic.ties), boards_(boards), worth_(table().columns()) {
    for (const Position& board : boards) add_worth(heuristic, board, threads, worth_);
  }

  const PatternTable& table() const { return *boards_.front().table; }
  double worth(int column) const { return worth_[column]; }

  bool is_candidate(int column) const {
    return std::ranges::any_of(boards_, [&](auto& board) { return board.is_candidate(column); });
  }

  // With no turn to spare, a guess that can't solve a board loses the game.
  bool must_solve() const { return boards_.front().turns <= std::ssize(boards_); }

  JointStanding standing(int column) const {
    const bool candidate = is_candidate(column);
    const bool useful =
        std::ranges::any_of(boards_, [&](auto& board) { return board.is_useful(column); });
    const int tier = !useful ? 2 : must_solve() && !candidate;
    return {tier, -worth_[column], !(candidate && ties_ == Ties::kCandidate), table().id(column)};
  }

 private:
  Ties ties_;
  std::span<const Position> boards_;
  std::vector<double> worth_;
};

std::optional<int> sure_solution(std::span<const Position> boards) {
  for (const Position& board : boards) {
    if (board.size() == 1) return board.rows.front();
  }
  return std::nullopt;
}

int choose(const Heuristic& heuristic, std::span<const Position> boards, int threads) {
  if (const std::optional<int> column = sure_solution(boards)) return *column;
  const Judge judge(heuristic, boards, threads);
  int best = boards.front().rows.front();
  JointStanding best_standing = judge.standing(best);
  for (int column = 0; column < judge.table().columns(); ++column) {
    if (judge.worth(column) < judge.worth(best)) continue;
    const JointStanding standing = judge.standing(column);
    if (standing < best_standing) std::tie(best, best_standing) = std::pair(column, standing);
  }
  return best;
}

std::vector<RankedGuess> rank(const Heuristic& heuristic, std::span<const Position> boards,
                              int threads) {
  const Judge judge(heuristic, boards, threads);
  std::vector<std::pair<JointStanding, int>> order;
  for (int column = 0; column < judge.table().columns(); ++column) {
    order.emplace_back(judge.standing(column), column);
  }
  int tier = -int(boards.size());  // the sure solutions come first, board by board
  for (const Position& board : boards) {
    int& own = std::get<0>(order[board.rows.front()].first);
    if (board.size() == 1) own = std::min(own, tier++);
  }
  std::sort(order.begin(), order.end());
  std::vector<RankedGuess> ranking;
  for (const auto& [standing, column] : order) {
    ranking.push_back({judge.table().id(column), judge.worth(column), judge.is_candidate(column)});
  }
  return ranking;
}

// `answers` are rows and `openers` are columns. A guess is chosen from the tiles alone.
std::vector<Index> play(const Heuristic& heuristic, const PatternTable& table,
                        std::span<const int> answers, std::span<const int> openers) {
  struct Board {
    int answer;
    std::vector<Index> rows;
    uint16_t greens = 0;
  };
  std::vector<Board> boards;
  for (const int answer : answers) {
    boards.push_back({answer, {table.every_row().begin(), table.every_row().end()}});
  }
  std::vector<Index> guesses;
  for (int turns = table.lexicon().turns(); turns > 0 && !boards.empty(); --turns) {
    std::vector<Position> seen;
    for (const Board& board : boards) seen.push_back({&table, board.rows, turns, board.greens});
    const int column =
        guesses.size() < openers.size() ? openers[guesses.size()] : choose(heuristic, seen, 1);
    guesses.push_back(table.id(column));
    std::erase_if(boards, [&](const Board& board) { return board.answer == column; });
    for (Board& board : boards) {
      const Pattern shown = table.pattern(board.answer, column);
      std::erase_if(board.rows, [&](int row) { return table.pattern(row, column) != shown; });
      board.greens |= greens_of(shown, table.lexicon().length());
    }
  }
  return guesses;
}

}  // namespace

std::vector<RankedGuess> rank_on_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                                        std::span<const std::vector<AnyTurn>> boards, int threads) {
  require(lexicon.mode() == Mode::kNormal, "several boards are played in normal mode only");
  require(!boards.empty(), "the game is already won");
  std::vector<std::vector<Index>> candidates;
  std::vector<Index> ids;
  for (const std::vector<AnyTurn>& board : boards) {
    const std::vector<Index>& own = candidates.emplace_back(candidates_of(lexicon, board));
    ids.insert(ids.end(), own.begin(), own.end());
  }
  std::sort(ids.begin(), ids.end());
  ids.erase(std::unique(ids.begin(), ids.end()), ids.end());

  const PatternTable table = PatternTable::of_candidates(lexicon, ids, {}, threads);
  std::vector<Position> positions;
  for (size_t at = 0; at < boards.size(); ++at) {
    for (Index& id : candidates[at]) id = Index(std::ranges::lower_bound(ids, id) - ids.begin());
    uint16_t greens = 0;
    for (const AnyTurn& turn : boards[at]) {
      greens |= greens_of(turn.tiles.pattern(), lexicon.length());
    }
    positions.push_back({&table, candidates[at], lexicon.turns() - int(boards[at].size()), greens});
  }
  return rank(heuristic, positions, threads);
}

std::vector<std::vector<Index>> play_on_boards(const Heuristic& heuristic, const Lexicon& lexicon,
                                               std::span<const std::vector<AnyWord>> games,
                                               std::span<const AnyWord> openers, int threads,
                                               const Stop& stop) {
  require(lexicon.mode() == Mode::kNormal, "several boards are played in normal mode only");
  require(!games.empty() && !games.front().empty(), "there is no game to play");
  const PatternTable table = PatternTable::of_board(lexicon, {}, threads);
  std::vector<int> forced;
  for (const AnyWord& opener : openers) forced.push_back(table.column_of(opener));
  if (forced.empty()) {  // every game has the same first guess
    const std::vector empty(games.front().size(), Position::whole(table, lexicon.turns()));
    forced.push_back(choose(heuristic, empty, threads));
  }

  std::vector<std::vector<Index>> played(games.size());
  parallel_for(int(games.size()), threads, [&](int game, int) {
    stop.check();
    std::vector<int> answers;
    for (const AnyWord& answer : games[game]) {
      answers.push_back(table.column_of(answer));
      if (answers.back() >= table.rows()) refuse("'", format_word(answer), "' is not an answer");
    }
    played[game] = play(heuristic, table, answers, forced);
  });
  return played;
}

}  // namespace neurowordle::solver
