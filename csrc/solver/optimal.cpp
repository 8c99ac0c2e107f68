#include "solver/optimal.hpp"

#include <algorithm>

#include "common/parallel.hpp"
#include "common/require.hpp"
#include "solver/dominance.hpp"
#include "solver/heuristic.hpp"

namespace neurowordle::solver {
namespace {

constexpr int kThreadsPerLastOpener = 4;
constexpr int kDraftedOpeners = 5;
constexpr int kDraftBreadths[] = {3, 24};  // in hard mode, the narrow one often finds no win
constexpr int kMostToBoundClosely = 10;    // openers left when a search is stopped

// Replaces the games of each of the opener's buckets where the search finds better ones. The small
// buckets go first, so a search that is stopped has still improved most of the tree.
void improve_by_bucket(const Position& start, int opener, Search& search, int threads,
                       Strategy& games) {
  const Lexicon& lexicon = start.table->lexicon();
  const auto guesses_of = [&](Index answer) -> std::vector<Index>& {
    return std::ranges::lower_bound(games, answer, {}, &Game::answer)->guesses;
  };
  const Split split(start, opener);
  const int count = int(split.buckets().size());
  parallel_for(count, threads, [&](int index, int) {
    const Position next = split.after(split.buckets()[count - 1 - index]);
    if (next.size() <= 2) return;
    Strategy old;
    for (const int row : next.rows) {
      const std::vector<Index>& guesses = guesses_of(next.table->id(row));
      old.push_back({next.table->id(row), {guesses.begin() + 1, guesses.end()}});
    }
    const Outcome before = outcome_of(old, lexicon);
    const Cost limit = before.lost > 0 ? kUnwinnable : before.total;
    if (search.cost(next, limit) >= limit) return;
    for (Game& game : search.best_strategy(next)) {
      game.guesses.insert(game.guesses.begin(), start.table->id(opener));
      guesses_of(game.answer) = std::move(game.guesses);
    }
  });
}

}  // namespace

std::vector<int> by_promise(const Position& position, int threads) {
  const std::vector<Reach> reaches = position.reaches(0, threads);
  std::vector<std::tuple<Reach, bool, Index, int>> order;
  for (int column = 0; column < position.table->columns(); ++column) {
    if (reaches[column] <= position.heaviest()) continue;
    order.emplace_back(-reaches[column], !position.is_candidate(column), position.table->id(column),
                       column);
  }
  std::sort(order.begin(), order.end());
  std::vector<int> columns;
  for (const auto& standing : order) columns.push_back(std::get<3>(standing));
  return columns;
}

void for_each_opener(int first, int last, int threads,
                     const std::function<void(int, int)>& settle) {
  parallel_for(last - first, threads, [&](int index, int) {
    const int opener = first + index;
    settle(opener, opener < last - threads ? 1 : std::min(threads, kThreadsPerLastOpener));
  });
}

OptimalSearch::OptimalSearch(const Lexicon& lexicon, OptimalRequest request)
    : lexicon_(lexicon), request_(std::move(request)) {
  require(std::ssize(request_.board) < lexicon.turns(), "the board is full: no turn remains");
  require(request_.most_promising > 0, "there must be at least one opener");
}

OptimalResult OptimalSearch::run(const Stop& stop) {
  const int turns = lexicon_.turns() - int(request_.board.size());
  PatternTable table = PatternTable::of_board(lexicon_, request_.board, request_.threads);
  std::vector<int> columns;
  for (const AnyWord& opener : request_.openers) columns.push_back(table.column_of(opener));
  if (columns.empty()) {
    if (!request_.board.empty()) {  // on an empty board, next to no guess is dominated
      const Position wide = Position::whole(table, turns);
      table = without_dominated_guesses(wide, wide.reaches(0, request_.threads));
    }
    columns = by_promise(Position::whole(table, turns), request_.threads);
    result_.covers_every_guess = int(columns.size()) <= request_.most_promising;
    if (!result_.covers_every_guess) columns.resize(request_.most_promising);
  }
  {
    const std::lock_guard lock(mutex_);
    for (const int column : columns) result_.openers.push_back({table.id(column)});
  }

  const Position start = Position::whole(table, turns);
  BoundCache cache(lexicon_, request_.cache_bytes);
  Search search(cache, kEveryGuess, stop);
  try {
    if (request_.draft_first) draft(start, columns, stop);
    prove(start, columns, search);
    result_.finished = true;
  } catch (const Stopped&) {
    // The best tree so far stands.
  }
  const Cost bound = lower_bound(start, columns, search);
  const std::lock_guard lock(mutex_);
  result_.lower_bound = bound;
  if (result_.finished && best_.total == kUnwinnable) result_.games.clear();
  return result_;
}

void OptimalSearch::draft(const Position& start, std::span<const int> columns, const Stop& stop) {
  // This much can't be stopped, so that there is always a tree, if perhaps one that loses games.
  const Heuristic buckets{Measure::kBuckets};
  Strategy games = buckets.play(start, columns.front(), request_.threads, Stop());
  offer_first_draft(games);

  for (const int breadth : kDraftBreadths) {
    BoundCache cache(lexicon_, request_.cache_bytes);
    Search search(cache, breadth, stop);
    try {
      improve_by_bucket(start, columns.front(), search, request_.threads, games);
    } catch (const Stopped&) {
      // What it has improved stands, and the next search stops at once.
    }
    offer_first_draft(games);
    for (int opener = 0; opener < std::min(int(columns.size()), kDraftedOpeners); ++opener) {
      const Cost limit = limit_for(opener, true);
      const Cost total = search.cost_of_guess(start, columns[opener], limit, request_.threads);
      if (total >= limit) continue;
      offer({total, true, opener}, search.strategy(start, columns[opener], request_.threads));
    }
  }
}

void OptimalSearch::prove(const Position& start, std::span<const int> columns, Search& search) {
  const auto settle = [&](int opener, int threads) {
    const Cost limit = request_.prove_each ? kUnwinnable : limit_for(opener, false);
    const Cost cost = search.cost_of_guess(start, columns[opener], limit, threads);
    if (cost < limit_for(opener, false)) {
      offer({cost, false, opener}, search.strategy(start, columns[opener], threads));
    }
    const std::lock_guard lock(mutex_);
    result_.openers[opener].cost = Bound{cost, cost < limit || cost == kUnwinnable};
  };

  // All threads work on the first opener, whose total then limits the rest.
  settle(0, request_.threads);
  for_each_opener(1, int(columns.size()), request_.threads, settle);
}

// A close bound takes a pass over every guess for each bucket, so only a few openers can have one.
Cost OptimalSearch::lower_bound(const Position& start, std::span<const int> columns,
                                Search& search) const {
  Cost lowest = best_.total;
  std::vector<int> left;
  for (size_t opener = 0; opener < columns.size(); ++opener) {
    const std::optional<Bound>& cost = result_.openers[opener].cost;
    if (cost) lowest = std::min(lowest, cost->value);
    if (!cost) left.push_back(columns[opener]);
  }
  if (left.size() > kMostToBoundClosely) {
    const std::vector<Reach> reaches = start.reaches(0, request_.threads);
    for (const int column : left) lowest = std::min(lowest, 3 * start.weight() - reaches[column]);
    return lowest;
  }
  std::vector<Cost> bounds(left.size() + 1, lowest);
  parallel_for(int(left.size()), request_.threads,
               [&](int index, int) { bounds[index] = search.bound_of_guess(start, left[index]); });
  return std::ranges::min(bounds);
}

// The opener's tree takes the lead if its total is below this.
Cost OptimalSearch::limit_for(int opener, bool is_draft) const {
  const std::lock_guard lock(mutex_);
  return best_.total + (Standing{best_.total, is_draft, opener} < best_);
}

// The first opener's draft is kept even if it loses games, until some tree wins them all.
void OptimalSearch::offer_first_draft(const Strategy& games) {
  const Outcome outcome = outcome_of(games, lexicon_);
  if (outcome.lost == 0) return offer({outcome.total, true, 0}, games);
  const std::lock_guard lock(mutex_);
  if (best_.total == kUnwinnable) result_.games = games;
}

void OptimalSearch::offer(Standing standing, Strategy games) {
  const std::lock_guard lock(mutex_);
  if (standing >= best_) return;
  best_ = standing;
  result_.games = std::move(games);
}

OptimalProgress OptimalSearch::progress() const {
  const std::lock_guard lock(mutex_);
  OptimalProgress progress{.openers = int(result_.openers.size())};
  for (const OpenerResult& opener : result_.openers) {
    progress.openers_done += opener.cost.has_value();
  }
  if (best_.total < kUnwinnable) {
    progress.best_opener = result_.openers[best_.opener].id;
    progress.best_total = best_.total;
  }
  return progress;
}

}  // namespace neurowordle::solver
