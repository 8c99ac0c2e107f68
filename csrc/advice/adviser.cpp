#include "advice/adviser.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "common/parallel.hpp"

namespace neurowordle::advice {
namespace {

constexpr int kShown = 6;  // guesses that every board gets: a screenful, and even for two threads
constexpr int kShortlist = 60;
constexpr int64_t kWorkForEachListed = 5'000'000;  // a larger budget lengthens the shortlist
constexpr int kPairsLookedAt = 1'000'000;          // of a candidate and a guess, for the shortlist
constexpr int kNegligibleShare = 2000;             // of the board's weight, at a breadth of 1

struct Round {
  int breadth;
  int share;      // it takes one in so many of the shortlist
  double margin;  // and only those within so many expected guesses of the best
};
constexpr Round kRounds[] = {{2, 3, 0.08}, {5, 8, 0.03}, {12, 20, 0.01}};
constexpr int kWorkGrowthInRound = 3;

}  // namespace

Adviser::Adviser(solver::PatternTable table, int turns, Cost loss_price, int threads)
    : table_(std::move(table)),
      loss_price_(loss_price),
      turns_(turns),
      threads_(threads),
      total_weight_(position().weight()) {}

bool Adviser::find_best(int64_t budget, const solver::Stop& stop) {
  const int64_t end = spent_ + budget;
  const int length = int(std::clamp<int64_t>(budget / kWorkForEachListed, kShortlist, 1000));
  const std::vector<int> listed = shortlist(length, stop);

  const int64_t start = spent_;
  int played = 0;
  while (played < int(listed.size()) && (played == 0 || end - spent_ > budget * 3 / 5)) {
    const int count = std::min(kShown, int(listed.size()) - played);
    search(std::span(listed).subspan(played, count), 1, kNoLimit, stop);
    played += count;
  }
  int64_t work_of_one = (spent_ - start) / played + 1;
  for (const Round& round : kRounds) {
    const int64_t affordable = (end - spent_) / (kWorkGrowthInRound * work_of_one);
    const int count = int(std::min<int64_t>(std::max(length / round.share, 2), affordable));
    if (count < 2) break;
    const std::vector<int> columns = leaders(count, round.margin);
    const int64_t before = spent_;
    if (!search(columns, round.breadth, end - spent_, stop)) break;
    work_of_one = (spent_ - before) / int64_t(columns.size()) + 1;
  }

  if (!is_small_enough_to_solve(end - spent_)) return false;
  const bool is_proven = prove((end - spent_) * 2 / 3, stop);
  search(leaders(kShown, double(kNoLimit)), kEveryGuess, (end - spent_) / 2, stop);
  return is_proven;
}

void Adviser::appraise(std::span<const int> columns, int64_t budget, const solver::Stop& stop) {
  const int64_t start = spent_, end = spent_ + budget;
  search(columns, 1, kNoLimit, stop);
  if (is_small_enough_to_solve(budget) && search(columns, kEveryGuess, budget / 2, stop)) return;
  int64_t work = spent_ - start;
  for (const Round& round : kRounds) {
    const int64_t before = spent_;
    if (work > end - spent_ || !search(columns, round.breadth, end - spent_, stop)) break;
    work = spent_ - before;
  }
}

void Adviser::extend_to(int count, const solver::Stop& stop) {
  if (int(appraisals_.size()) >= count) return;
  std::vector<int> columns = shortlist(count, stop);
  std::erase_if(columns, [&](int column) { return appraisals_.contains(column); });
  columns.resize(std::min(columns.size(), count - appraisals_.size()));
  search(columns, 1, kNoLimit, stop);
}

std::vector<Appraisal> Adviser::ranking() const {
  std::vector<Appraisal> ranking;
  for (const auto& [column, appraisal] : appraisals_) ranking.push_back(appraisal);
  std::ranges::sort(ranking, {}, [&](const Appraisal& guess) {
    // Among equals a candidate comes first, and then the likelier word.
    const int id = table_.id(guess.column);
    return std::tuple(guess.outcome.cost, guess.column >= table_.rows(),
                      id < table_.lexicon().first_answer(), id);
  });
  return ranking;
}

std::vector<int> Adviser::shortlist(int count, const solver::Stop& stop) {
  Work work(kNoLimit, stop);
  std::vector<int> columns;
  if (!is_trivial(position())) {
    const int looked_at = std::max(3 * count, kPairsLookedAt / table_.rows());
    columns = promising_columns(position(), looked_at, work);
  }
  const int candidates = std::min(table_.rows(), count);
  std::erase_if(columns, [&](int column) { return column < candidates; });
  for (int row = 0; row < candidates; ++row) columns.push_back(row);

  const std::vector<Option> options = options_of(position(), columns, loss_price_, work);
  spent_ += work.spent();
  columns.resize(std::min(options.size(), size_t(count)));
  for (size_t at = 0; at < columns.size(); ++at) columns[at] = options[at].column;
  return columns;
}

std::vector<int> Adviser::leaders(int count, double margin) const {
  const std::vector<Appraisal> ranked = ranking();
  std::vector<int> columns;
  for (const Appraisal& guess : std::span(ranked).first(std::min(size_t(count), ranked.size()))) {
    // A broader search often saves a lost game, so a loss that the best avoids is no reason to
    // stop.
    const Outcome& best = ranked.front().outcome;
    const int64_t more_lost = std::max<int64_t>(guess.outcome.lost - best.lost, 0);
    const int64_t gap = guess.outcome.cost - best.cost - more_lost * loss_price_;
    if (double(gap) <= margin * double(total_weight_)) columns.push_back(guess.column);
  }
  return columns;
}

bool Adviser::search(std::span<const int> columns, int breadth, int64_t budget,
                     const solver::Stop& stop) {
  std::vector<Appraisal*> pending;
  for (const int column : columns) {
    Appraisal& guess = appraisals_.try_emplace(column, Appraisal{column}).first->second;
    if (guess.breadth < breadth && std::ranges::count(pending, &guess) == 0) {
      pending.push_back(&guess);
    }
  }
  const int64_t negligible =
      breadth == kEveryGuess ? 0 : total_weight_ / (kNegligibleShare * breadth);
  std::atomic<int64_t> spent = 0;
  parallel_for(int(pending.size()), threads_, [&](int index, int) {
    Appraisal& guess = *pending[index];
    Work work(budget / int64_t(pending.size()), stop);
    try {
      const Outcome outcome = Search(loss_price_, breadth, negligible, work)
                                  .after_guess(position(), guess.column, guess.outcome.cost);
      if (outcome.cost < guess.outcome.cost) guess.outcome = outcome;
      // With two turns, the floor of each bucket is its cost.
      guess.breadth = turns_ <= 2 || table_.rows() <= 2 ? kEveryGuess : breadth;
    } catch (const OutOfWork&) {
      // It keeps the cost from its last search.
    }
    spent += work.spent();
  });
  spent_ += spent;
  return std::ranges::all_of(pending, [&](Appraisal* guess) { return guess->breadth >= breadth; });
}

// A guess at where an exact search stands a chance. Unequal weights loosen its bounds.
bool Adviser::is_small_enough_to_solve(int64_t budget) const {
  const int64_t rows = table_.rows();
  const bool is_even = table_.weight(0) == table_.weight(int(rows) - 1);
  return turns_ <= 2 || rows <= 2 ||
         rows * rows * table_.columns() * (is_even ? 1 : 8) < 4 * budget;
}

bool Adviser::prove(int64_t budget, const solver::Stop& stop) {
  if (is_trivial(position())) return true;
  Work work(budget, stop);
  Search exact(loss_price_, kEveryGuess, 0, work);
  bool is_proven = false;
  try {
    const int64_t found = ranking().front().outcome.cost;
    const Choice better = exact.best_guess(position(), found);
    if (better.column >= 0) appraisals_[better.column] = {better.column, better.outcome};
    const int64_t least = ranking().front().outcome.cost;
    for (auto& [column, guess] : appraisals_) {
      if (guess.outcome.cost == least) guess.breadth = kEveryGuess;
    }
    is_proven = true;
  } catch (const OutOfWork&) {
    // The best guess that was found stands, without a proof.
  }
  spent_ += work.spent();
  return is_proven;
}

}  // namespace neurowordle::advice
