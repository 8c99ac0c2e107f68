// A point in a game as the solvers see it, and how a guess splits it.
#pragma once

#include "solver/pattern_table.hpp"

namespace neurowordle::solver {

// A sum over the candidates of each one's weight times its guesses.
using Cost = int64_t;

// A view, which owns nothing.
struct Position {
  static constexpr int kNoGuess = -1;

  const PatternTable* table;
  std::span<const Index> rows;  // the candidates, rising: the heaviest first
  int turns;                    // guesses left
  uint16_t greens;              // as in Clues
  // The column of the guess that led here, whose demands the table does not yet hold.
  int last_guess = kNoGuess;

  static Position whole(const PatternTable& table, int turns) {
    return {&table, table.every_row(), turns, table.clues().greens};
  }

  int size() const { return int(rows.size()); }
  PatternRows patterns() const { return table->patterns(rows); }
  bool is_candidate(int column) const;
  // Whether the guess can win or tell anything new.
  bool is_useful(int column) const;

  Cost heaviest() const { return table->weight(rows.front()); }
  Cost weight() const {
    if (!table->is_weighted()) return size();
    Cost sum = 0;
    for (const int row : rows) sum += table->weight(row);
    return sum;
  }
  // The heaviest candidate is guessed at once, and at best that tells all the others apart.
  Cost least_cost() const { return 2 * weight() - heaviest(); }

  // The reach of each column, and 0 for the padding. One that is below `needed` may be given as 0.
  std::vector<Reach> reaches(Reach needed = 0, int threads = 1) const;
  // The highest reach, or any that is at least `ceiling`, or `floor` if that is more.
  Reach highest_reach(Reach ceiling, Reach floor = 0) const;

  template <typename Visit>
  void for_each_new_demand(const Visit& visit) const {
    if (last_guess == kNoGuess) return;
    solver::for_each_new_demand(table->lexicon(), table->clues(), table->features(last_guess),
                                table->id(rows.front()), visit);
  }

  // A table of the candidates and of those columns that are not candidates.
  PatternTable narrowed(std::span<const Index> columns) const;

  // The same position on a table of legal guesses only. If one has to be made, `storage` keeps it.
  Position with_legal_guesses(std::optional<PatternTable>& storage) const;
};

// The candidates that give one pattern.
struct Bucket {
  Index first;
  Index size;
  Pattern pattern;
};

// The buckets of one guess, largest first, without the one that wins. The position's table must
// hold legal guesses only, unless nothing but candidates will be played after it.
class Split {
 public:
  Split(const Position& position, int column);

  std::span<const Bucket> buckets() const { return buckets_; }
  Position after(const Bucket& bucket) const;
  Cost least_cost(const Bucket& bucket) const {
    return position_.table->is_weighted() ? after(bucket).least_cost() : 2 * bucket.size - 1;
  }

 private:
  Position position_;
  int column_;
  std::vector<Index> rows_;
  std::vector<Bucket> buckets_;
};

}  // namespace neurowordle::solver
